// Bounds-checked reading of little-endian binary data.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace hotlens {

static_assert(std::endian::native == std::endian::little);

using Bytes = std::span<const uint8_t>;

inline std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Bytes as_bytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

// The memory of a plain value.
template <typename Value>
Bytes bytes_of(const Value& value) {
  return {reinterpret_cast<const uint8_t*>(&value), sizeof value};
}

// The text up to the first NUL, or all of it.
inline std::string_view text_before_nul(Bytes bytes) {
  const std::string_view text = as_text(bytes);
  return text.substr(0, text.find('\0'));
}

// Empty unless the whole range lies inside `bytes`.
inline Bytes slice(Bytes bytes, uint64_t offset, uint64_t size) {
  const bool fits = offset <= bytes.size() && size <= bytes.size() - offset;
  return fits ? bytes.subspan(offset, size) : Bytes();
}

inline Bytes slice_from(Bytes bytes, uint64_t offset) {
  return offset <= bytes.size() ? bytes.subspan(offset) : Bytes();
}

// An unaligned read from memory whose bounds the caller has checked.
template <typename Value>
Value load(const uint8_t* memory) {
  Value value;
  std::memcpy(&value, memory, sizeof value);
  return value;
}

// A read past the end gives zeros and makes the cursor fail for good, so a parser checks ok() once
// after a run of reads.
class ByteCursor {
 public:
  explicit ByteCursor(Bytes bytes, uint64_t position = 0) : bytes_(bytes) { seek(position); }

  bool ok() const { return !failed_; }
  bool at_end() const { return position_ == bytes_.size(); }
  uint64_t position() const { return position_; }
  uint64_t remaining() const { return bytes_.size() - position_; }
  Bytes rest() const { return bytes_.subspan(position_); }

  void fail() {
    failed_ = true;
    position_ = bytes_.size();
  }

  void seek(uint64_t position) {
    if (failed_ || position > bytes_.size()) {
      fail();
    } else {
      position_ = position;
    }
  }

  void skip(uint64_t size) { take(size); }

  Bytes take(uint64_t size) {
    if (size > remaining()) {
      fail();
      return {};
    }

    position_ += size;
    return {bytes_.data() + position_ - size, size};
  }

  // Safe against a count so large that the product overflows.
  Bytes take_array(uint64_t count, uint64_t element_size) {
    uint64_t size = 0;
    return take(__builtin_mul_overflow(count, element_size, &size) ? UINT64_MAX : size);
  }

  template <typename Value>
  Value read() {
    const Bytes bytes = take(sizeof(Value));
    return bytes.empty() ? Value{} : load<Value>(bytes.data());
  }

  uint64_t read_uleb128() { return read_leb128(false); }
  int64_t read_sleb128() { return static_cast<int64_t>(read_leb128(true)); }

  std::string_view read_c_string() {
    const std::string_view text = text_before_nul(rest());
    skip(text.size() + 1);
    return text;
  }

 private:
  uint64_t read_leb128(bool is_signed) {
    uint64_t value = 0;

    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = read<uint8_t>();
      value |= uint64_t{byte & 0x7FU} << shift;

      if ((byte & 0x80) == 0) {
        const bool extends = is_signed && (byte & 0x40) != 0 && shift + 7 < 64;
        return extends ? value | (UINT64_MAX << (shift + 7)) : value;
      }
    }

    fail();
    return 0;
  }

  Bytes bytes_;
  uint64_t position_ = 0;
  bool failed_ = false;
};

}  // namespace hotlens
