#include "agent/lookahead/x86_64_decoder.h"

#include <algorithm>

namespace hotlens::agent {
namespace {

using Map = X86Instruction::Map;

constexpr size_t longest_instruction = 15;

// What follows each opcode (SDM, volume 2, appendix A):
//   .  nothing      m  ModRM                 b  8-bit immediate        B  ModRM, then b
//   w  16 bits      z  16 or 32 bits         Z  ModRM, then z          v  16, 32 or 64 bits
//   d  32 bits      o  an address            e  ENTER's 24 bits        t  ModRM, then TEST's
//   operand p  a prefix     x  invalid, or an escape that is handled before
constexpr std::string_view one_byte_operands =
    "mmmmbzxxmmmmbzxx"   // 0x00
    "mmmmbzxxmmmmbzxx"   // 0x10
    "mmmmbzpxmmmmbzpx"   // 0x20
    "mmmmbzpxmmmmbzpx"   // 0x30
    "pppppppppppppppp"   // 0x40
    "................"   // 0x50
    "xxxmppppzZbB...."   // 0x60
    "bbbbbbbbbbbbbbbb"   // 0x70
    "BZxBmmmmmmmmmmmm"   // 0x80
    "..........x....."   // 0x90
    "oooo....bz......"   // 0xa0
    "bbbbbbbbvvvvvvvv"   // 0xb0
    "BBw.xxBZe.w..bx."   // 0xc0
    "mmmmxxx.mmmmmmmm"   // 0xd0
    "bbbbbbbbddxb...."   // 0xe0
    "p.pp..tt......mm";  // 0xf0

constexpr std::string_view two_byte_operands =
    "mmmmx.....x.xm.B"   // 0x00
    "mmmmmmmmmmmmmmmm"   // 0x10
    "xxxxxxxxmmmmmmmm"   // 0x20
    "......x.xxxxxxxx"   // 0x30
    "mmmmmmmmmmmmmmmm"   // 0x40
    "mmmmmmmmmmmmmmmm"   // 0x50
    "mmmmmmmmmmmmmmmm"   // 0x60
    "BBBBmmm.mmmmmmmm"   // 0x70
    "dddddddddddddddd"   // 0x80
    "mmmmmmmmmmmmmmmm"   // 0x90
    "...mBmxx...mBmmm"   // 0xa0
    "mmmmmmmmmmBmmmmm"   // 0xb0
    "mmBmBBBm........"   // 0xc0
    "mmmmmmmmmmmmmmmm"   // 0xd0
    "mmmmmmmmmmmmmmmm"   // 0xe0
    "mmmmmmmmmmmmmmmm";  // 0xf0

class Decoder {
 public:
  explicit Decoder(Bytes code) : cursor_(code.first(std::min(code.size(), longest_instruction))) {}

  std::optional<X86Instruction> decode() {
    const char operands = read_opcode(read_prefixes());
    result_.is_64_bit = (rex_ & 8) != 0;
    result_.opcode_register = extend(result_.opcode, 1);

    if (operands == 'm' || operands == 'B' || operands == 'Z' || operands == 't') {
      read_modrm();
    }
    result_.immediate = read_signed(immediate_size(operands));
    result_.size = cursor_.position();
    return cursor_.ok() && operands != 'x' ? std::optional(result_) : std::nullopt;
  }

 private:
  uint8_t read_byte() { return cursor_.read<uint8_t>(); }

  // Returns the byte after them.
  uint8_t read_prefixes() {
    uint8_t byte = read_byte();
    for (; one_byte_operands[byte] == 'p'; byte = read_byte()) {
      rex_ = (byte & 0xf0) == 0x40 ? byte : 0;
      has_short_operand_ |= byte == 0x66;
      has_short_address_ |= byte == 0x67;
    }
    return byte;
  }

  char read_opcode(uint8_t first) {
    switch (first) {
      case 0x0f:
        return read_escaped_opcode();
      case 0xc5:
        cursor_.skip(1);
        return read_vector_opcode(1);
      case 0xc4:
      case 0x62: {
        const uint8_t map = read_byte() & 7;
        cursor_.skip(first == 0xc4 ? 1 : 2);
        return read_vector_opcode(map);
      }
      default:
        result_.opcode = first;
        return one_byte_operands[first];
    }
  }

  char read_escaped_opcode() {
    result_.map = Map::two_byte;
    result_.opcode = read_byte();

    if (result_.opcode == 0x38 || result_.opcode == 0x3a) {
      return read_vector_opcode(result_.opcode == 0x38 ? 2 : 3);
    }
    return two_byte_operands[result_.opcode];
  }

  char read_vector_opcode(uint8_t map) {
    // Map 4 is APX's, whose instructions may move the stack pointer.
    constexpr std::string_view operands_by_map = "x?mBxmmx";
    result_.map = Map::other;
    result_.opcode = read_byte();
    return map == 1 ? two_byte_operands[result_.opcode] : operands_by_map[map];
  }

  uint8_t extend(uint8_t field, uint8_t rex_bit) const {
    return (field & 7) | ((rex_ & rex_bit) != 0 ? 8 : 0);
  }

  void read_modrm() {
    const uint8_t modrm = read_byte();
    const uint8_t mode = modrm >> 6;
    result_.extension = modrm >> 3 & 7;
    result_.reg = extend(result_.extension, 4);
    result_.base = extend(modrm, 1);
    result_.is_memory = mode != 3;

    if (result_.is_memory && (modrm & 7) == 4) {
      const uint8_t sib = read_byte();
      const uint8_t index = extend(sib >> 3, 2);
      result_.index = index == 4 ? X86Instruction::no_register : index;
      result_.scale = 1 << (sib >> 6);
      result_.base = extend(sib, 1);
    }

    // Relative to the instruction, or absolute.
    if (mode == 0 && (result_.base & 7) == 5) {
      result_.base = X86Instruction::no_register;
      result_.displacement = read_signed(4);
    } else if (mode == 1 || mode == 2) {
      result_.displacement = read_signed(mode == 1 ? 1 : 4);
    }
  }

  unsigned immediate_size(char operands) const {
    const unsigned full_size = has_short_operand_ && !result_.is_64_bit ? 2 : 4;

    switch (operands) {
      case 'b':
      case 'B':
        return 1;
      case 'w':
        return 2;
      case 'e':
        return 3;
      case 'd':
        return 4;
      case 'z':
      case 'Z':
        return full_size;
      case 'v':
        return result_.is_64_bit ? 8 : full_size;
      case 'o':
        return has_short_address_ ? 4 : 8;
      case 't':
        return result_.extension >= 2 ? 0 : immediate_size(result_.opcode == 0xf6 ? 'b' : 'z');
      default:
        return 0;
    }
  }

  int64_t read_signed(unsigned size) {
    switch (size) {
      case 1:
        return cursor_.read<int8_t>();
      case 4:
        return cursor_.read<int32_t>();
      case 8:
        return cursor_.read<int64_t>();
      default:
        cursor_.skip(size);
        return 0;
    }
  }

  ByteCursor cursor_;
  X86Instruction result_;
  uint8_t rex_ = 0;
  bool has_short_operand_ = false;
  bool has_short_address_ = false;
};

}  // namespace

std::optional<X86Instruction> decode_x86_64(Bytes code) {
  return Decoder(code).decode();
}

}  // namespace hotlens::agent
