// Splits an x86-64 instruction into its fields (Intel SDM, volume 2, chapter 2).
#pragma once

#include <optional>

#include "core/byte_cursor.h"

namespace hotlens::agent {

struct X86Instruction {
  // Register fields hold the machine's numbers: rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8...
  static constexpr uint8_t no_register = 0xff;

  enum class Map : uint8_t { one_byte, two_byte, other };

  uint8_t size = 0;
  Map map = Map::one_byte;
  uint8_t opcode = 0;
  bool is_64_bit = false;

  uint8_t extension = 0;        // ModRM's middle field, where it is part of the opcode.
  uint8_t reg = 0;              // The same field as a register.
  uint8_t opcode_register = 0;  // The register in the opcode's lowest bits.

  // The other operand: the register `base`, or memory at base + index * scale + displacement.
  bool is_memory = false;
  uint8_t base = no_register;
  uint8_t index = no_register;
  uint8_t scale = 1;
  int64_t displacement = 0;

  int64_t immediate = 0;
};

// Empty if the bytes end early or are no instruction of 64-bit mode.
std::optional<X86Instruction> decode_x86_64(Bytes code);

}  // namespace hotlens::agent
