#include "agent/lookahead/outgoing_addresses.h"

#include <cstring>

namespace hotlens::agent {
namespace {

// A compilation's only conditional jump to other code is that of its inline cache check.
constexpr size_t bytes_with_conditional_exits = 1024;

// Calls `found(offset)` for each such byte that has room for an operand after it.
template <typename Found>
void find_bytes(Bytes code, uint8_t byte, size_t operand_size, Found found) {
  const std::string_view text = as_text(code);

  for (size_t offset = text.find(static_cast<char>(byte));
       offset != std::string_view::npos && offset + operand_size < text.size();
       offset = text.find(static_cast<char>(byte), offset + 1)) {
    found(offset);
  }
}

template <typename Visit>
void scan_x86_64(uint64_t start, Bytes code, Visit visit) {
  const auto visit_relative = [&](size_t opcode) {
    visit(start + opcode + 5 + load<int32_t>(&code[opcode + 1]));
  };
  find_bytes(code, 0xe8, 4, visit_relative);
  find_bytes(code, 0xe9, 4, visit_relative);

  find_bytes(code.first(std::min(code.size(), bytes_with_conditional_exits)), 0x0f, 5,
             [&](size_t escape) {
               if ((code[escape + 1] & 0xf0) == 0x80) {
                 visit_relative(escape + 1);
               }
             });

  // A far call is `movabs r10` or `movabs rax`, and then a call or a jump through that register.
  find_bytes(code, 0xba, 10, [&](size_t opcode) {
    if (load<uint16_t>(&code[opcode + 9]) == 0xff41) {
      visit(load<uint64_t>(&code[opcode + 1]));
    }
  });
  find_bytes(code, 0xb8, 9, [&](size_t opcode) {
    if (code[opcode + 9] == 0xff) {
      visit(load<uint64_t>(&code[opcode + 1]));
    }
  });
}

int64_t signed_field(uint32_t word, unsigned low_bit, unsigned width) {
  return static_cast<int32_t>(word << (32 - low_bit - width)) >> (32 - width);
}

// Follows the last value that movz, movk, adrp, add or a literal load has built.
template <typename Visit>
void scan_aarch64(uint64_t start, Bytes code, Visit visit) {
  uint64_t built = 0;

  for (size_t offset = 0; offset + 4 <= code.size(); offset += 4) {
    const auto word = load<uint32_t>(&code[offset]);
    const unsigned shift = 16 * (word >> 21 & 3);
    const uint64_t moved = uint64_t{word >> 5 & 0xffff} << shift;

    if ((word & 0x7c000000) == 0x14000000) {  // b, bl
      visit(start + offset + 4 * signed_field(word, 0, 26));
    } else if ((word & 0xffdffc1f) == 0xd61f0000) {  // br, blr
      visit(built);
    } else if ((word & 0xff800000) == 0xd2800000) {  // movz
      built = moved;
    } else if ((word & 0xff800000) == 0xf2800000) {  // movk
      built = (built & ~(uint64_t{0xffff} << shift)) | moved;
    } else if ((word & 0x9f000000) == 0x90000000) {  // adrp
      built = (((start + offset) >> 12) + 4 * signed_field(word, 5, 19) + (word >> 29 & 3)) << 12;
    } else if ((word & 0xffc00000) == 0x91000000 && (word & 31) == (word >> 5 & 31)) {  // add
      built += word >> 10 & 0xfff;
    } else if ((word & 0xff000000) == 0x58000000) {  // ldr from a literal
      built = ByteCursor(slice(code, offset + 4 * signed_field(word, 5, 19), 8)).read<uint64_t>();
    }
  }
}

}  // namespace

void find_outgoing_addresses(Architecture architecture, RuntimeAddress start, Bytes code,
                             const std::function<void(uint64_t)>& visit) {
  const auto visit_if_outside = [&](uint64_t address) {
    if (address - start.value >= code.size()) {
      visit(address);
    }
  };

  if (architecture == Architecture::x86_64) {
    scan_x86_64(start.value, code, visit_if_outside);
  } else {
    scan_aarch64(start.value, code, visit_if_outside);
  }
}

}  // namespace hotlens::agent
