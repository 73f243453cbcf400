// The hashes that are the ids of a dataset. They must never change, since files keep them.
#pragma once

#include <xxhash.h>

#include <cstdint>
#include <string_view>

namespace hotlens::fleet {

// Each part is hashed with XXH3-64, seeded with the hash of the parts before it.
class ContentHash {
 public:
  ContentHash& add(std::string_view text) {
    value_ = XXH3_64bits_withSeed(text.data(), text.size(), value_);
    return *this;
  }

  ContentHash& add(uint64_t number) {
    value_ = XXH3_64bits_withSeed(&number, sizeof number, value_);
    return *this;
  }

  uint64_t value() const { return value_; }

  // Spark has no unsigned numbers.
  int64_t id() const { return static_cast<int64_t>(value_); }

 private:
  uint64_t value_ = 0;
};

}  // namespace hotlens::fleet
