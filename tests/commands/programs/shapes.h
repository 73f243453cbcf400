#pragma once

static inline __attribute__((always_inline)) unsigned scramble(unsigned seed) {
  while (seed % 1024 != 0) {
    seed = seed * 0x19660d + 12345; /* the hot line */
  }
  return seed;
}
