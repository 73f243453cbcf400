/* Shapes of code for annotate. It is compiled and not run: tests choose the samples. */
#include "shapes.h"

#include <stdio.h>
#include <stdlib.h>

int counters[64];

__attribute__((noinline)) int leaf(int value) {
  return value * counters[3];
}

__attribute__((noinline)) int nested(const int* cells, int size) {
  int sum = 0;
  for (int row = 0; row < size; row++) {
    for (int column = 0; column < size; column++) {
      sum += leaf(cells[row * size + column]);
    }
  }
  printf("sum: %d\n", sum);
  return sum;
}

__attribute__((noinline)) unsigned first_user(unsigned seed) {
  return scramble(seed) + 1;
}

__attribute__((noinline)) int interpret(const unsigned char* program) {
  for (int value = 0;;) {
    switch (*program++) {
      case 0:
        return value;
      case 1:
        value = leaf(value);
        break;
      case 2:
        value *= 77;
        break;
      case 3:
        value ^= 0x5151;
        break;
      case 4:
        value -= counters[1];
        break;
      case 5:
        value >>= 3;
        break;
      default:
        abort();
    }
  }
}

__attribute__((noinline)) unsigned second_user(unsigned seed) {
  return scramble(seed) * 3;
}

__attribute__((noinline)) int recurse(int depth) {
  return depth < 2 ? leaf(depth) : recurse(depth - 1) ^ counters[depth];
}

int main(int count, char** words) {
  return nested(counters, count) + first_user(count) + second_user(count) + recurse(count) +
         interpret((const unsigned char*)words[0]);
}
