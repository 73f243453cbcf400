// Takes apart the lines of a PrintAssembly log that hold code.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hotlens::jit {

// What is particular to one log file.
struct LogDialect {
  char line_end = '\n';
  bool is_xml = false;  // From -XX:+LogVMOutput.

  static LogDialect of(std::string_view log);

  std::string unescaped(std::string_view text) const;
};

// HotSpot pads addresses to 16 digits.
constexpr size_t address_width = 18;

// The address at the start of the text.
std::optional<uint64_t> parse_address(std::string_view text);

// `  0x00007f97a4ec8020: REST`
struct CodeLine {
  uint64_t address = 0;
  std::string_view rest;
};

// What the program has printed without ending its line may come first.
std::optional<CodeLine> parse_code_line(std::string_view line);

// Without a disassembler, code is printed as `4881 ec18 | 0000 0048`.
bool starts_with_hex_words(std::string_view rest);

// Appends the digits at the start of the text, and returns what follows them.
std::string_view take_hex_digits(std::string_view text, std::string& digits);

}  // namespace hotlens::jit
