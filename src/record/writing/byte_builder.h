// Appends fixed-size values and text to a string of bytes.
#pragma once

#include <string>
#include <type_traits>
#include <utility>

#include "core/byte_cursor.h"

namespace hotlens::record {

class ByteBuilder {
 public:
  size_t size() const { return bytes_.size(); }
  bool empty() const { return bytes_.empty(); }
  Bytes bytes() const { return as_bytes(bytes_); }
  std::string take() { return std::exchange(bytes_, {}); }
  void clear() { bytes_.clear(); }

  template <typename Value>
  void add(const std::type_identity_t<Value>& value) {
    add_bytes(bytes_of(value));
  }

  void add_bytes(Bytes bytes) { bytes_ += as_text(bytes); }
  void add_text(std::string_view text) { bytes_ += text; }
  void add_zeros(size_t count) { bytes_.append(count, '\0'); }

  // With a NUL, and more of them up to a multiple of the alignment.
  void add_c_string(std::string_view text, size_t alignment = 1) {
    add_text(text);
    add_zeros(alignment - text.size() % alignment);
  }

  // Overwrites what was added before.
  template <typename Value>
  void set(size_t position, const std::type_identity_t<Value>& value) {
    std::memcpy(&bytes_[position], &value, sizeof value);
  }

 private:
  std::string bytes_;
};

}  // namespace hotlens::record
