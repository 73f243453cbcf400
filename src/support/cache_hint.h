// Asks the CPU to start fetching memory that will soon be read.
#pragma once

#include <cstddef>

namespace hotlens {

constexpr size_t cache_line_size = 64;

// The address need not be valid.
inline void hint_read(const void* address) {
  __builtin_prefetch(address);

  // GCC takes a function that only prefetches to have no effect, and drops the calls to it.
  asm volatile("");
}

}  // namespace hotlens
