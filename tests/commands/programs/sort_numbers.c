/* Spends its time below the C library's qsort. */
#include <stdlib.h>

#include "spin.h"

FRAME static int compare(const void* left, const void* right) {
  SPIN(1);
  return *(const int*)left - *(const int*)right;
}

int main(void) {
  int numbers[40];
  for (int index = 0; index < 40; index++) {
    numbers[index] = index * 17 % 40;
  }

  qsort(numbers, 40, sizeof numbers[0], compare);
  return numbers[0];
}
