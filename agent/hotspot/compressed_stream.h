// Reads the variable-length integers of HotSpot's debug data: Pack200's UNSIGNED5.
#pragma once

#include "agent/hotspot/layout.h"

namespace hotlens::agent {

class CompressedStream {
 public:
  CompressedStream(const Layout& layout, uint64_t address)
      : address_(address), excluded_(layout.pc_desc.excludes_zero_bytes.exists() ? 1 : 0) {}

  uint8_t read_byte() { return peek<uint8_t>(address_++); }

  uint32_t read_unsigned() {
    constexpr uint8_t first_continuing_byte = 192;
    uint32_t sum = 0;

    for (unsigned index = 0; index < 5; ++index) {
      const uint8_t byte = read_byte();
      sum += (byte - excluded_) << (6 * index);
      if (byte < first_continuing_byte) {
        break;
      }
    }
    return sum;
  }

  // In two's complement.
  uint32_t read_signed() {
    const uint32_t value = read_unsigned();
    return (value >> 1) ^ -(value & 1);
  }

 private:
  uint64_t address_;
  uint32_t excluded_;
};

}  // namespace hotlens::agent
