/* Spins below 40 KB of stack that is filled with the value of $SECRET. */
#include <stdlib.h>
#include <string.h>

#include "spin.h"

FRAME void hot(const char* memory) {
  __asm__ volatile("" : : "r"(memory) : "memory");
  SPIN(200);
}

int main(void) {
  char memory[40000];
  const char* secret = getenv("SECRET");
  for (size_t index = 0; index < sizeof memory; index++) {
    memory[index] = secret[index % strlen(secret)];
  }

  hot(memory);
  STAY();
  return 0;
}
