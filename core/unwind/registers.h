// The state of a thread during a walk: its registers and a copy of its stack.
#pragma once

#include <array>
#include <optional>

#include "core/addresses.h"
#include "core/byte_cursor.h"

namespace hotlens {

// Covers the general registers of both architectures, by their DWARF numbers.
constexpr unsigned register_count = 32;

struct RegisterRoles {
  uint8_t stack_pointer;
  uint8_t frame_pointer;
  uint8_t return_address;  // The link register, or x86's column for the return address.
  uint8_t system_call_result;
  uint64_t address_mask;  // Clears the bits of a return address that are not address.
};

class Registers {
 public:
  CodeAddress program_counter;

  bool knows(uint64_t number) const {
    return number < register_count && (known_ >> number & 1) != 0;
  }

  // Meaningful only if the register is known.
  uint64_t operator[](unsigned number) const { return values_[number]; }

  std::optional<uint64_t> get(uint64_t number) const {
    return knows(number) ? std::optional(values_[number]) : std::nullopt;
  }

  void set(unsigned number, uint64_t value) {
    values_[number] = value;
    known_ |= 1U << number;
  }

  void forget(unsigned number) { known_ &= ~(1U << number); }
  void forget_all_but(unsigned number) { known_ &= 1U << number; }

 private:
  std::array<uint64_t, register_count> values_{};
  uint32_t known_ = 0;
};

// The top of a stack, from the sampled stack pointer upwards.
struct StackMemory {
  uint64_t start = 0;
  Bytes bytes;
  bool is_cut = false;  // The copy filled its buffer, so the stack may go on beyond it.

  std::optional<uint64_t> read(uint64_t address) const {
    const uint64_t offset = address - start;
    if (offset >= bytes.size() || bytes.size() - offset < sizeof(uint64_t)) {
      return std::nullopt;
    }
    return load<uint64_t>(bytes.data() + offset);
  }
};

}  // namespace hotlens
