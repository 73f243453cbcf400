#include "sources/jfr/cursor.h"

#include <fmt/core.h>

#include "core/jfr/wire_format.h"

namespace hotlens::jfr {
namespace {

void append_utf8(uint32_t character, std::string& text) {
  constexpr uint8_t lead_bytes[] = {0, 0xC0, 0xE0, 0xF0};
  const int more = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;

  text += static_cast<char>(lead_bytes[more] | character >> (6 * more));
  for (int index = more - 1; index >= 0; --index) {
    text += static_cast<char>(0x80 | ((character >> (6 * index)) & 0x3F));
  }
}

// Java writes a character beyond 16 bits as two surrogates, also in what it calls UTF-8.
std::string join_surrogates(std::string text) {
  constexpr char lead_byte = '\xED';
  if (text.find(lead_byte) == std::string::npos) {
    return text;
  }

  std::string joined;
  for (Bytes rest = as_bytes(text); !rest.empty();) {
    const bool is_pair = rest.size() >= 6 && rest[0] == 0xED && rest[1] >> 4 == 0xA &&
                         rest[3] == 0xED && rest[4] >> 4 == 0xB;
    if (is_pair) {
      const uint32_t high = (rest[1] & 0xFU) << 6 | (rest[2] & 0x3FU);
      const uint32_t low = (rest[4] & 0xFU) << 6 | (rest[5] & 0x3FU);
      append_utf8(0x10000 + (high << 10 | low), joined);
    } else {
      joined += static_cast<char>(rest[0]);
    }
    rest = rest.subspan(is_pair ? 6 : 1);
  }
  return joined;
}

Damage unknown_encoding(StringEncoding encoding) {
  return Damage(fmt::format("a string has the unknown encoding {}", static_cast<int>(encoding)));
}

}  // namespace

void Cursor::overrun() {
  throw Damage("a value runs past the end of its event");
}

// Stacks are most of a chunk, and must be skipped to find where each starts.
void Cursor::skip_integers(uint64_t count) {
  for (; count > 0; --count) {
    count -= skip_short_integers(count - 1);
    read_integer();
  }
}

// Counts the bytes that end an integer, eight at a time. That fails for an integer of nine bytes,
// whose last may have its high bit set, so it stops before one.
uint64_t Cursor::skip_short_integers(uint64_t most) {
  constexpr uint64_t low_bits = high_bits >> 7;
  const uint8_t* word = next_;
  unsigned unfinished = 0;  // Bytes at the end of the word before.
  uint64_t skipped = 0;

  for (; most - skipped >= 8 && end_ - word >= 8; word += 8) {
    const uint64_t ends = ~load<uint64_t>(word) & high_bits;
    if (unfinished + std::countr_zero(ends) / 8 >= 8) {
      break;
    }

    unfinished = std::countl_zero(ends) / 8;
    skipped += ((ends >> 7) * low_bits) >> 56;
  }

  next_ = word - unfinished;
  return skipped;
}

StringValue Cursor::read_string() {
  const auto encoding = static_cast<StringEncoding>(read_byte());
  std::string text;

  switch (encoding) {
    case StringEncoding::null:
    case StringEncoding::empty:
      return {};
    case StringEncoding::constant_pool:
      return {.key = read_integer()};
    case StringEncoding::utf8:
      return {join_surrogates(std::string(as_text(take(read_count()))))};
    case StringEncoding::char_array:
      for (uint64_t left = read_count(); left > 0; --left) {
        append_utf8(read_integer() & 0xFFFF, text);
      }
      return {join_surrogates(std::move(text))};
    case StringEncoding::latin1:
      for (const uint8_t byte : take(read_count())) {
        append_utf8(byte, text);
      }
      return {std::move(text)};
  }
  throw unknown_encoding(encoding);
}

void Cursor::skip_string() {
  const auto encoding = static_cast<StringEncoding>(read_byte());

  if (encoding == StringEncoding::utf8 || encoding == StringEncoding::latin1) {
    take(read_count());
  } else if (encoding == StringEncoding::char_array) {
    skip_integers(read_count());
  } else if (encoding == StringEncoding::constant_pool) {
    read_integer();
  } else if (encoding > StringEncoding::latin1) {
    throw unknown_encoding(encoding);
  }
}

}  // namespace hotlens::jfr
