// Machine code written as hexadecimal text.
#pragma once

#include <string>
#include <vector>

#include "disasm/decoder.h"

namespace hotlens {

inline std::vector<uint8_t> from_hex(std::string text) {
  std::erase(text, ' ');
  std::vector<uint8_t> bytes;

  for (size_t index = 0; index < text.size(); index += 2) {
    bytes.push_back(std::stoi(text.substr(index, 2), nullptr, 16));
  }
  return bytes;
}

// The code starts at 0x1000.
inline std::vector<Instruction> decode_x86(const std::string& hex, Syntax syntax = Syntax::intel) {
  return decode_all(*make_decoder(Architecture::x86_64, syntax), from_hex(hex), 0x1000);
}

}  // namespace hotlens
