#include "disasm/x86_64_decoder.h"

#include <Zydis/Zydis.h>

#include <array>

#include "disasm/x86_64_text.h"

namespace hotlens {
namespace {

// Linux maps nothing lower, so a smaller constant is no address.
constexpr uint64_t lowest_address = 0x10000;

Flow flow_of(const ZydisDecodedInstruction& decoded) {
  switch (decoded.mnemonic) {
    case ZYDIS_MNEMONIC_UD0:
    case ZYDIS_MNEMONIC_UD1:
    case ZYDIS_MNEMONIC_UD2:
    case ZYDIS_MNEMONIC_HLT:
    case ZYDIS_MNEMONIC_INT3:
      return Flow::trap;
    case ZYDIS_MNEMONIC_XABORT:  // Zydis counts these two as branches.
    case ZYDIS_MNEMONIC_XEND:
      return Flow::next;
    default:
      break;
  }

  switch (decoded.meta.category) {
    case ZYDIS_CATEGORY_CALL:
      return Flow::call;
    case ZYDIS_CATEGORY_COND_BR:
      return Flow::conditional_jump;
    case ZYDIS_CATEGORY_UNCOND_BR:
      return Flow::jump;
    case ZYDIS_CATEGORY_RET:
    case ZYDIS_CATEGORY_SYSRET:
      return Flow::leave;
    default:
      return Flow::next;
  }
}

uint8_t float_size_of(const ZydisDecodedOperand& operand) {
  const bool is_float = operand.element_type == ZYDIS_ELEMENT_TYPE_FLOAT32 ||
                        operand.element_type == ZYDIS_ELEMENT_TYPE_FLOAT64;
  return is_float && operand.element_count == 1 ? operand.size / 8 : 0;
}

void add_address(const ZydisDecodedOperand& operand, Instruction& instruction) {
  if (operand.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
    if (operand.imm.is_relative) {
      instruction.target = instruction.end() + operand.imm.value.u;
    } else if (!instruction.reference && operand.imm.value.u >= lowest_address) {
      instruction.reference = {operand.imm.value.u, false};
    }
  }
  if (operand.type != ZYDIS_OPERAND_TYPE_MEMORY || operand.mem.segment == ZYDIS_REGISTER_FS ||
      operand.mem.segment == ZYDIS_REGISTER_GS) {
    return;
  }

  const auto displacement = static_cast<uint64_t>(operand.mem.disp.value);
  const bool is_accessed = operand.mem.type != ZYDIS_MEMOP_TYPE_AGEN;
  if (operand.mem.base == ZYDIS_REGISTER_RIP) {
    instruction.reference = {instruction.end() + displacement, true, is_accessed,
                             float_size_of(operand)};
  } else if (displacement >= lowest_address) {
    instruction.reference = {displacement, false, is_accessed};
  }
}

// Compilers dispatch with `jmp [table+index*8]`, or else load an entry shortly before `jmp reg`
// from a table whose address a `lea` has put into a register.
class TableTracker {
 public:
  void follow(const X86Instruction& decoded, Instruction& instruction) {
    for (const ZydisDecodedOperand& operand : decoded.visible_operands()) {
      if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) {
        follow_memory(decoded, operand.mem, instruction);
      }
    }

    if (instruction.flow == Flow::jump && !instruction.target) {
      instruction.table = pending_;
    }
    if (instruction.flow != Flow::next) {
      pending_.reset();
    }
  }

 private:
  void follow_memory(const X86Instruction& decoded, const ZydisDecodedOperandMem& memory,
                     const Instruction& instruction) {
    if (decoded.instruction.mnemonic == ZYDIS_MNEMONIC_LEA) {
      uint64_t* loaded = address_in(decoded.operands[0].reg.value);
      if (loaded != nullptr && memory.base == ZYDIS_REGISTER_RIP && instruction.reference) {
        *loaded = instruction.reference->address;
      }
      return;
    }

    const uint64_t* base = address_in(memory.base);
    const bool is_indexed = memory.index != ZYDIS_REGISTER_NONE && memory.scale >= 4;
    if (is_indexed && memory.base == ZYDIS_REGISTER_NONE) {
      pending_ = {static_cast<uint64_t>(memory.disp.value), memory.scale == 4};
    } else if (is_indexed && base != nullptr && *base != 0) {
      pending_ = {*base + memory.disp.value, memory.scale == 4};
    }
  }

  uint64_t* address_in(ZydisRegister name) {
    const bool is_general = name >= ZYDIS_REGISTER_RAX && name <= ZYDIS_REGISTER_R15;
    return is_general ? &addresses_[name - ZYDIS_REGISTER_RAX] : nullptr;
  }

  std::array<uint64_t, 16> addresses_ = {};
  std::optional<JumpTable> pending_;
};

class X86Decoder final : public Decoder {
 public:
  explicit X86Decoder(Syntax syntax) {
    ZydisDecoderInit(&decoder_, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (syntax != Syntax::none) {
      writer_.emplace(syntax);
    }
  }

  Instruction decode(Bytes bytes, uint64_t address) override {
    X86Instruction decoded;
    if (!read(bytes, decoded)) {
      return undecoded(bytes.first(1), address);
    }

    const ZydisMnemonic mnemonic = decoded.instruction.mnemonic;
    Instruction instruction = {
        .address = address,
        .size = decoded.instruction.length,
        .flow = flow_of(decoded.instruction),
        .is_padding = mnemonic == ZYDIS_MNEMONIC_NOP || mnemonic == ZYDIS_MNEMONIC_INT3};

    for (const ZydisDecodedOperand& operand : decoded.visible_operands()) {
      add_address(operand, instruction);
    }
    tables_.follow(decoded, instruction);

    if (writer_) {
      writer_->write(decoded, instruction);
    }
    return instruction;
  }

 private:
  bool read(Bytes bytes, X86Instruction& decoded) const {
    ZydisDecoderContext context;

    return ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder_, &context, bytes.data(),
                                                      bytes.size(), &decoded.instruction)) &&
           ZYAN_SUCCESS(ZydisDecoderDecodeOperands(&decoder_, &context, &decoded.instruction,
                                                   decoded.operands.data(),
                                                   decoded.instruction.operand_count));
  }

  ZydisDecoder decoder_ = {};
  std::optional<X86Writer> writer_;
  TableTracker tables_;
};

}  // namespace

std::unique_ptr<Decoder> make_x86_64_decoder(Syntax syntax) {
  return std::make_unique<X86Decoder>(syntax);
}

}  // namespace hotlens
