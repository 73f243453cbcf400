// The project's hash map, with a hash that suits addresses and small ids.
#pragma once

#include <tsl/robin_map.h>

#include <concepts>
#include <cstdint>
#include <string_view>

namespace hotlens {

// The table uses the low bits of a hash, so fold the well-mixed high ones into them.
constexpr uint64_t mix_bits(uint64_t value) {
  const auto product = static_cast<unsigned __int128>(value) * 0x9e3779b97f4a7c15;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

constexpr uint64_t pair_key(uint32_t high, uint32_t low) {
  return uint64_t{high} << 32 | low;
}

struct Hash {
  template <std::integral Number>
  size_t operator()(Number number) const {
    return mix_bits(static_cast<uint64_t>(number));
  }

  size_t operator()(const void* pointer) const {
    return mix_bits(reinterpret_cast<uintptr_t>(pointer));
  }

  size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }

  template <typename Key>
  auto operator()(const Key& key) const -> decltype(key.hash()) {
    return key.hash();
  }
};

// An insertion invalidates references to the values.
template <typename Key, typename Value>
using HashMap = tsl::robin_map<Key, Value, Hash>;

}  // namespace hotlens
