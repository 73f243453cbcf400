// Spells x86-64 instructions as compilers and objdump do.
#pragma once

#include <Zydis/Zydis.h>

#include <array>

#include "disasm/decoder.h"

namespace hotlens {

struct X86Instruction {
  ZydisDecodedInstruction instruction;
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands;

  std::span<const ZydisDecodedOperand> visible_operands() const {
    return {operands.data(), instruction.operand_count_visible};
  }
};

class X86Writer {
 public:
  explicit X86Writer(Syntax syntax);

  // Fills in the mnemonic and the operands.
  void write(const X86Instruction& decoded, Instruction& instruction) const;

 private:
  Syntax syntax_;
  ZydisFormatter formatter_ = {};
};

}  // namespace hotlens
