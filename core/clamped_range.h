// A range from a start and a size that a file claims.
#pragma once

#include <algorithm>

#include "core/addresses.h"

namespace hotlens {

// It stops at the end of the address space.
template <typename AddressType>
Range<AddressType> clamped_range(uint64_t start, uint64_t size) {
  return {{start}, {start + std::min(size, UINT64_MAX - start)}};
}

}  // namespace hotlens
