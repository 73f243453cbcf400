#include "disasm/x86_64_text.h"

#include <algorithm>
#include <string_view>

namespace hotlens {
namespace {

struct Spelling {
  std::string_view zydis;
  std::string_view usual;
};

constexpr std::array<Spelling, 6> conditions = {
    {{"z", "e"}, {"nz", "ne"}, {"nb", "ae"}, {"nbe", "a"}, {"nl", "ge"}, {"nle", "g"}}};

// Zydis writes `jnle` where everybody else writes `jg`.
void respell_condition(ZydisMnemonic mnemonic, std::string& text) {
  const std::string_view name = ZydisMnemonicGetString(mnemonic);

  for (const std::string_view stem : {"j", "set", "cmov"}) {
    if (!name.starts_with(stem)) {
      continue;
    }

    const auto* found = std::ranges::find(conditions, name.substr(stem.size()), &Spelling::zydis);
    if (found != conditions.end()) {
      text.resize(text.rfind(name) + stem.size());
      text += found->usual;
    }
  }
}

constexpr std::array<Spelling, 6> att_conversions = {{{"cbw", "cbtw"},
                                                      {"cwde", "cwtl"},
                                                      {"cdqe", "cltq"},
                                                      {"cwd", "cwtd"},
                                                      {"cdq", "cltd"},
                                                      {"cqo", "cqto"}}};

std::string integer_suffix(unsigned bits) {
  return std::has_single_bit(bits) && bits >= 8 && bits <= 64
             ? std::string(1, "bwlq"[std::countr_zero(bits / 8)])
             : "";
}

std::string x87_suffix(const ZydisDecodedOperand& memory) {
  if (memory.element_type == ZYDIS_ELEMENT_TYPE_INT) {
    return memory.size == 64 ? "ll" : std::string(1, memory.size == 32 ? 'l' : 's');
  }
  if (memory.element_type == ZYDIS_ELEMENT_TYPE_FLOAT80) {
    return "t";
  }
  if (memory.element_type == ZYDIS_ELEMENT_TYPE_FLOAT64) {
    return "l";
  }
  return memory.element_type == ZYDIS_ELEMENT_TYPE_FLOAT32 ? "s" : "";
}

// Empty where Zydis has it right. It gives vector instructions suffixes that no assembler knows,
// and leaves them out of `incl (%rdi)` and `fldt (%rdi)`, where no register tells the size.
std::optional<std::string> att_suffix(const X86Instruction& decoded) {
  const ZydisInstructionCategory category = decoded.instruction.meta.category;
  const ZydisDecodedOperand& first = decoded.operands[0];
  const auto is_vector = [](const ZydisDecodedOperand& operand) {
    return operand.type == ZYDIS_OPERAND_TYPE_REGISTER &&
           ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, operand.reg.value) >= 128;
  };

  if (std::ranges::any_of(decoded.visible_operands(), is_vector)) {
    return category != ZYDIS_CATEGORY_CONVERT ? std::optional<std::string>("") : std::nullopt;
  }
  if (decoded.visible_operands().empty() || first.type != ZYDIS_OPERAND_TYPE_MEMORY) {
    return std::nullopt;
  }
  if (category == ZYDIS_CATEGORY_X87_ALU) {
    return x87_suffix(first);
  }

  const bool is_shift = category == ZYDIS_CATEGORY_SHIFT || category == ZYDIS_CATEGORY_ROTATE;
  const bool is_unary = decoded.visible_operands().size() == 1 &&
                        (category == ZYDIS_CATEGORY_BINARY || category == ZYDIS_CATEGORY_LOGICAL);
  return is_shift || is_unary ? std::optional(integer_suffix(first.size)) : std::nullopt;
}

// Zydis keeps Intel's mnemonics in AT&T syntax, and leaves out the star of an indirect branch.
void respell_for_att(const X86Instruction& decoded, Instruction& instruction) {
  const std::string_view name = ZydisMnemonicGetString(decoded.instruction.mnemonic);
  const auto* conversion = std::ranges::find(att_conversions, name, &Spelling::zydis);
  const size_t position = instruction.mnemonic.rfind(name);

  if (conversion != att_conversions.end()) {
    instruction.mnemonic = conversion->usual;
  } else if (name == "movzx" || name == "movsx" || name == "movsxd") {
    instruction.mnemonic = std::string(name.substr(0, 4)) +
                           integer_suffix(decoded.operands[1].size) +
                           integer_suffix(decoded.operands[0].size);
  } else if (const auto suffix = att_suffix(decoded); suffix && position != std::string::npos) {
    instruction.mnemonic.replace(position + name.size(), std::string::npos, *suffix);
  }

  const bool branches = instruction.flow == Flow::call || instruction.flow == Flow::jump;
  if (branches && !instruction.target && !instruction.operands.starts_with('*')) {
    instruction.operands.insert(0, 1, '*');
  }
}

}  // namespace

X86Writer::X86Writer(Syntax syntax) : syntax_(syntax) {
  const bool is_intel = syntax == Syntax::intel;
  ZydisFormatterInit(&formatter_,
                     is_intel ? ZYDIS_FORMATTER_STYLE_INTEL : ZYDIS_FORMATTER_STYLE_ATT);

  const auto set = [this](ZydisFormatterProperty property, ZyanUPointer value) {
    ZydisFormatterSetProperty(&formatter_, property, value);
  };
  set(ZYDIS_FORMATTER_PROP_FORCE_SIZE, is_intel ? ZYAN_TRUE : ZYAN_FALSE);
  set(ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
  set(ZYDIS_FORMATTER_PROP_FORCE_RELATIVE_RIPREL, ZYAN_TRUE);
  set(ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE, ZYDIS_PADDING_DISABLED);
  set(ZYDIS_FORMATTER_PROP_ADDR_PADDING_RELATIVE, ZYDIS_PADDING_DISABLED);
  set(ZYDIS_FORMATTER_PROP_DISP_PADDING, ZYDIS_PADDING_DISABLED);
  set(ZYDIS_FORMATTER_PROP_IMM_PADDING, ZYDIS_PADDING_DISABLED);
}

void X86Writer::write(const X86Instruction& decoded, Instruction& instruction) const {
  // The register of a long nop is only part of its encoding.
  const bool is_nop = decoded.instruction.mnemonic == ZYDIS_MNEMONIC_NOP;
  ZydisDecodedInstruction shown = decoded.instruction;
  shown.operand_count_visible =
      std::min<ZyanU8>(shown.operand_count_visible, is_nop ? 1 : UINT8_MAX);

  alignas(ZydisFormatterToken) std::array<char, 512> buffer;
  ZydisFormatterTokenConst* token = nullptr;
  ZyanStatus status = ZydisFormatterTokenizeInstruction(
      &formatter_, &shown, decoded.operands.data(), shown.operand_count_visible, buffer.data(),
      buffer.size(), instruction.address, &token, nullptr);

  std::string* part = &instruction.mnemonic;
  for (; ZYAN_SUCCESS(status); status = ZydisFormatterTokenNext(&token)) {
    ZydisTokenType type = ZYDIS_TOKEN_INVALID;
    ZyanConstCharPointer text = nullptr;
    ZydisFormatterTokenGetValue(token, &type, &text);

    if (type != ZYDIS_TOKEN_WHITESPACE || !part->empty()) {
      *part += text;
    }
    part = type == ZYDIS_TOKEN_MNEMONIC ? &instruction.operands : part;
  }

  respell_condition(decoded.instruction.mnemonic, instruction.mnemonic);
  if (syntax_ == Syntax::att) {
    respell_for_att(decoded, instruction);
  }
}

}  // namespace hotlens
