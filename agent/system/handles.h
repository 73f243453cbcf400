// Owners of a file descriptor and of a memory mapping.
#pragma once

#include <string>
#include <utility>

#include "core/byte_cursor.h"

namespace hotlens::agent {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  static Descriptor open_to_read(const std::string& path);

  explicit operator bool() const { return number_ >= 0; }
  int number() const { return number_; }

 private:
  int number_;
};

// Each factory gives an empty mapping if it fails.
class Mapping {
 public:
  Mapping() = default;
  Mapping(Mapping&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  Mapping& operator=(Mapping other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Mapping();

  // Only the pages that are touched take memory.
  static Mapping zeroed(size_t size);

  // For memory that is read at random: a miss in the TLB costs more than one in the cache.
  static Mapping zeroed_in_huge_pages(size_t size);

  static Mapping of_file(const Descriptor& file);
  static Mapping shared(const Descriptor& file, size_t size);

  explicit operator bool() const { return !bytes_.empty(); }
  uint8_t* data() const { return bytes_.data(); }
  size_t size() const { return bytes_.size(); }
  Bytes bytes() const { return bytes_; }

  template <typename Value>
  Value* as() const {
    return reinterpret_cast<Value*>(data());
  }

  // Hands the pages back to the kernel. Those of a zeroed mapping read as zeros again.
  void release_pages() const;

 private:
  Mapping(size_t size, int protection, int flags, int file);

  std::span<uint8_t> bytes_;
};

// Empty if the file cannot be read. Meant for /proc and /sys, whose files tell no size.
std::string read_text_file(const std::string& path);

bool write_text_file(const std::string& path, std::string_view text);

}  // namespace hotlens::agent
