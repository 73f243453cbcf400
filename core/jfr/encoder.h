// Appends JFR's integers, strings and events to a buffer.
#pragma once

#include <string>
#include <string_view>

#include "core/jfr/wire_format.h"

namespace hotlens::jfr {

class Encoder {
 public:
  std::string_view bytes() const { return bytes_; }
  size_t size() const { return bytes_.size(); }
  void clear() { bytes_.clear(); }

  void put_bytes(std::string_view bytes) { bytes_.append(bytes); }
  void put_byte(uint8_t value) { bytes_.push_back(static_cast<char>(value)); }

  // Like LEB128, except that a ninth byte holds a full eight bits.
  void put_long(uint64_t value) {
    for (int count = 0; count < 8 && value >= 0x80; ++count) {
      put_byte(value | 0x80);
      value >>= 7;
    }
    put_byte(value);
  }

  void put_int(int32_t value) { put_long(static_cast<uint32_t>(value)); }

  void put_string(std::string_view utf8) {
    if (utf8.empty()) {
      put_byte(static_cast<uint8_t>(StringEncoding::empty));
    } else {
      put_utf8(utf8);
    }
  }

  // The JDK reads an empty text in this encoding as null if it is the first that it meets.
  void put_utf8(std::string_view utf8) {
    put_byte(static_cast<uint8_t>(StringEncoding::utf8));
    put_long(utf8.size());
    put_bytes(utf8);
  }

  void put_null_string() { put_byte(static_cast<uint8_t>(StringEncoding::null)); }

  template <typename Value>
  void put_big_endian(Value value) {
    for (int shift = 8 * (sizeof value - 1); shift >= 0; shift -= 8) {
      put_byte(value >> shift);
    }
  }

  // An event begins with its size, which counts the bytes of the size too.
  void put_event_size(uint64_t body_size) {
    uint64_t size_bytes = 1;
    while (body_size + size_bytes >= uint64_t{1} << (7 * size_bytes)) {
      ++size_bytes;
    }
    put_long(body_size + size_bytes);
  }

  // `body` holds the type's id and the fields.
  void put_event(const Encoder& body) {
    put_event_size(body.size());
    put_bytes(body.bytes());
  }

 private:
  std::string bytes_;
};

}  // namespace hotlens::jfr
