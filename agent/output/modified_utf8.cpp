#include "agent/output/modified_utf8.h"

#include "core/byte_cursor.h"

namespace hotlens::agent {
namespace {

bool is_surrogate_pair(Bytes bytes) {
  return bytes.size() >= 6 && bytes[0] == 0xed && (bytes[1] & 0xf0) == 0xa0 && bytes[3] == 0xed &&
         (bytes[4] & 0xf0) == 0xb0;
}

void append_pair(Bytes pair, std::string& text) {
  const uint32_t code_point = 0x10000 + ((pair[1] & 0x0f) << 16 | (pair[2] & 0x3f) << 10 |
                                         (pair[4] & 0x0f) << 6 | (pair[5] & 0x3f));

  text += static_cast<char>(0xf0 | code_point >> 18);
  for (const unsigned shift : {12, 6, 0}) {
    text += static_cast<char>(0x80 | (code_point >> shift & 0x3f));
  }
}

}  // namespace

std::string to_utf8(std::string_view modified) {
  if (modified.find('\xed') == std::string_view::npos &&
      modified.find('\xc0') == std::string_view::npos) {
    return std::string(modified);
  }

  std::string text;
  for (ByteCursor cursor(as_bytes(modified)); !cursor.at_end();) {
    if (is_surrogate_pair(cursor.rest())) {
      append_pair(cursor.take(6), text);
    } else if (as_text(cursor.rest()).starts_with("\xc0\x80")) {
      cursor.skip(2);
      text += '\0';
    } else {
      text += cursor.read<char>();
    }
  }
  return text;
}

}  // namespace hotlens::agent
