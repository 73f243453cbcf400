#include "disasm/instruction.h"

#include <algorithm>

namespace hotlens {

std::optional<uint32_t> find_holding(std::span<const Instruction> instructions, uint64_t address) {
  const auto after = std::ranges::upper_bound(instructions, address, {}, &Instruction::address);
  if (after == instructions.begin() || address >= std::prev(after)->end()) {
    return std::nullopt;
  }
  return std::prev(after) - instructions.begin();
}

std::optional<uint32_t> find_starting(std::span<const Instruction> instructions, uint64_t address) {
  const auto index = find_holding(instructions, address);
  return index && instructions[*index].address == address ? index : std::nullopt;
}

}  // namespace hotlens
