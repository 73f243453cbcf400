#include "core/perf/user_registers.h"

#include <array>
#include <bit>

namespace hotlens::perf {
namespace {

constexpr uint8_t program_counter = register_count;
constexpr uint8_t unused = UINT8_MAX;

// By perf's number, from arch/x86/include/uapi/asm/perf_regs.h. On AArch64 the two agree.
constexpr std::array<uint8_t, 24> x86_64_numbers = {
    0,
    3,
    2,
    1,
    4,
    5,
    6,
    7,                // ax bx cx dx si di bp sp
    program_counter,  //
    unused,
    unused,
    unused,
    unused,
    unused,
    unused,
    unused,  // flags and segments
    8,
    9,
    10,
    11,
    12,
    13,
    14,
    15,
};

constexpr uint64_t x86_64_mask = 0xff01ff;
constexpr uint64_t x86_64_flags_and_segments = 0xfe00;
constexpr uint64_t aarch64_mask = 0x1ffffffff;

unsigned dwarf_number(Architecture architecture, unsigned perf_number) {
  if (architecture == Architecture::x86_64) {
    return perf_number < x86_64_numbers.size() ? x86_64_numbers[perf_number] : unused;
  }
  return perf_number;
}

}  // namespace

Registers user_registers(Architecture architecture, uint64_t mask, Words values) {
  Registers registers;

  for (size_t index = 0; index < values.size(); ++index, mask &= mask - 1) {
    const unsigned number = dwarf_number(architecture, std::countr_zero(mask));
    if (number == program_counter) {
      registers.program_counter.address = {values[index]};
    } else if (number < register_count) {
      registers.set(number, values[index]);
    }
  }
  return registers;
}

uint64_t unwinding_register_mask(Architecture architecture) {
  return architecture == Architecture::x86_64 ? x86_64_mask : aarch64_mask;
}

std::optional<Architecture> architecture_from_register_mask(uint64_t mask) {
  if ((mask & aarch64_mask) == aarch64_mask) {
    return Architecture::aarch64;
  }
  if ((mask & ~x86_64_flags_and_segments) == x86_64_mask) {
    return Architecture::x86_64;
  }
  return mask == 0 ? std::nullopt : std::optional(Architecture::other);
}

}  // namespace hotlens::perf
