// One decoded instruction, as far as it is the same on every architecture.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace hotlens {

// Where execution goes next.
enum class Flow : uint8_t {
  next,
  call,
  conditional_jump,
  jump,
  leave,  // A return.
  trap,
  undecoded,  // Bytes that are no instruction known to the decoder.
};

// An address of data, or of a function that is not branched to.
struct Reference {
  uint64_t address = 0;
  bool is_certain = true;    // False for a constant, which may be a mere number.
  bool is_accessed = false;  // Read or written, and not only passed on.
  uint8_t float_size = 0;    // In bytes, if one floating-point number is read there.
};

// What an indirect jump seems to take its target from. Only the entries can confirm it.
struct JumpTable {
  uint64_t address = 0;
  bool is_relative = false;  // 32-bit distances from the table, and not 64-bit addresses.
};

struct Instruction {
  uint64_t address = 0;
  uint32_t size = 0;
  Flow flow = Flow::next;
  bool is_padding = false;

  std::string mnemonic;  // With its prefixes.
  std::string operands;

  std::optional<uint64_t> target;  // Of a direct call or jump. It is the last operand.
  std::optional<Reference> reference;
  std::optional<JumpTable> table;

  uint64_t end() const { return address + size; }
  bool is_jump() const { return flow == Flow::jump || flow == Flow::conditional_jump; }
  std::string text() const { return operands.empty() ? mnemonic : mnemonic + " " + operands; }
};

// `instructions` are in address order. These return an index.
std::optional<uint32_t> find_holding(std::span<const Instruction> instructions, uint64_t address);
std::optional<uint32_t> find_starting(std::span<const Instruction> instructions, uint64_t address);

}  // namespace hotlens
