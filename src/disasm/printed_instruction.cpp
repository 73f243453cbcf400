#include "disasm/printed_instruction.h"

#include <algorithm>
#include <initializer_list>

#include "support/text.h"

namespace hotlens {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = trim(text.substr(word.size()));
  return word;
}

Flow x86_64_flow(std::string_view mnemonic) {
  if (is_one_of(mnemonic, {"jmp", "jmpq"})) {
    return Flow::jump;
  }
  if (mnemonic.starts_with('j') || mnemonic.starts_with("loop")) {
    return Flow::conditional_jump;
  }
  if (mnemonic.starts_with("call")) {
    return Flow::call;
  }
  if (mnemonic.starts_with("ret")) {
    return Flow::leave;
  }
  return is_one_of(mnemonic, {"hlt", "int3", "ud2"}) ? Flow::trap : Flow::next;
}

Flow aarch64_flow(std::string_view mnemonic) {
  if (is_one_of(mnemonic, {"b", "br"})) {
    return Flow::jump;
  }
  if (mnemonic.starts_with("b.") || is_one_of(mnemonic, {"cbz", "cbnz", "tbz", "tbnz"})) {
    return Flow::conditional_jump;
  }
  if (is_one_of(mnemonic, {"bl", "blr"})) {
    return Flow::call;
  }
  if (mnemonic.starts_with("ret")) {
    return Flow::leave;
  }
  return is_one_of(mnemonic, {"brk", "udf", "dcps1"}) ? Flow::trap : Flow::next;
}

// HotSpot may add ` = SYMBOL` to an address, which then is no longer the last operand.
void find_target(Instruction& branch) {
  const std::string_view operands =
      std::string_view(branch.operands).substr(0, branch.operands.find(" = "));
  std::string_view last = operands.substr(operands.rfind(' ') + 1);
  last.remove_prefix(last.starts_with('#') ? 1 : 0);

  if (last.starts_with("0x")) {
    branch.target = parse_integer<uint64_t>(last, 16);
    branch.operands.resize(operands.size());
  }
}

}  // namespace

Instruction read_printed_instruction(std::string_view text, Architecture architecture,
                                     uint64_t address, uint64_t end) {
  Instruction instruction = {.address = address, .size = static_cast<uint32_t>(end - address)};

  std::string_view mnemonic = take_word(text);
  while (!text.empty() && is_one_of(mnemonic, {"lock", "rep", "repz", "repe", "repnz", "repne",
                                               "data16", "data32", "notrack"})) {
    instruction.mnemonic.append(mnemonic).append(" ");
    mnemonic = take_word(text);
  }

  instruction.mnemonic += mnemonic;
  instruction.operands = text;
  instruction.is_padding = mnemonic.starts_with("nop") || mnemonic == "int3";
  instruction.flow =
      architecture == Architecture::aarch64 ? aarch64_flow(mnemonic) : x86_64_flow(mnemonic);

  if (instruction.is_jump() || instruction.flow == Flow::call) {
    find_target(instruction);
  }
  return instruction;
}

}  // namespace hotlens
