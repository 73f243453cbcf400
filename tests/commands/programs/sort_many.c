/* Spreads its time over many instructions, in itself and in the C library. */
#include <stdlib.h>

enum { count = 1500000 };
static int numbers[count];

static int compare(const void* left, const void* right) {
  return *(const int*)left - *(const int*)right;
}

int main(void) {
  for (int index = 0; index < count; index++) {
    numbers[index] = rand();
  }

  qsort(numbers, count, sizeof numbers[0], compare);
  return 0;
}
