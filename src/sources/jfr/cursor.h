// Reads JFR's integers and strings.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "core/byte_cursor.h"

namespace hotlens::jfr {

// Makes one chunk unreadable. The others are still read.
struct Damage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A string, or the key under which the pool of strings has it.
struct StringValue {
  std::string text;  // UTF-8. Null reads as empty.
  std::optional<uint64_t> key;
};

// A read past the end throws Damage.
class Cursor {
 public:
  explicit Cursor(Bytes bytes, uint64_t position = 0)
      : start_(bytes.data()), next_(start_), end_(start_ + bytes.size()) {
    take(position);
  }

  uint64_t position() const { return next_ - start_; }
  uint64_t remaining() const { return end_ - next_; }

  Bytes take(uint64_t size) {
    if (size > remaining()) {
      overrun();
    }
    next_ += size;
    return {next_ - size, size};
  }

  uint8_t read_byte() { return take(1).front(); }

  // Like LEB128, except that a ninth byte holds a full eight bits.
  uint64_t read_integer() {
    uint64_t value = 0;

#pragma GCC unroll 8
    for (unsigned shift = 0; shift < 56; shift += 7) {
      const uint64_t byte = read_byte();
      value |= (byte & 0x7F) << shift;
      if (byte < 0x80) {
        return value;
      }
    }
    return value | uint64_t{read_byte()} << 56;
  }

  // The number of items that follow, each of which takes at least a byte.
  uint64_t read_count() {
    const uint64_t count = read_integer();
    if (count > remaining()) {
      overrun();
    }
    return count;
  }

  template <typename Value>
  Value read_big_endian() {
    uint64_t value = 0;
    for (const uint8_t byte : take(sizeof(Value))) {
      value = value << 8 | byte;
    }
    return static_cast<Value>(value);
  }

  void skip_integers(uint64_t count);

  // The bytes of the next few integers, undecoded and in one word. Empty if they do not fit.
  struct Packed {
    uint64_t bytes;
    unsigned size;
  };
  std::optional<Packed> peek_integers(unsigned count) const {
    const uint64_t word = remaining() >= sizeof word ? load<uint64_t>(next_) : high_bits;
    uint64_t ends = ~word & high_bits;
    for (; count > 1; --count) {
      ends &= ends - 1;
    }

    const unsigned size = std::countr_zero(ends) / 8 + 1;
    return ends != 0 ? std::optional(Packed{word & (ends ^ (ends - 1)), size}) : std::nullopt;
  }

  StringValue read_string();
  void skip_string();

 private:
  // Clear in the last byte of an integer.
  static constexpr uint64_t high_bits = 0x8080808080808080;

  uint64_t skip_short_integers(uint64_t most);
  [[noreturn]] static void overrun();

  const uint8_t* start_;
  const uint8_t* next_;
  const uint8_t* end_;
};

}  // namespace hotlens::jfr
