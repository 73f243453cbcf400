// A fixed-size cache that signal handlers share without waiting for each other.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <optional>

namespace hotlens::agent {

// A value is found by an address, and only with the stamp that it was stored with. Each slot is a
// sequence lock; whoever finds one busy does without the cache.
template <typename Value, unsigned index_bits>
class LossyCache {
 public:
  std::optional<Value> find(uint64_t address, uint64_t stamp) const {
    const Slot& slot = slots_[index_of(address)];
    const uint64_t sequence = slot.sequence.load(std::memory_order_acquire);
    Words words;
#pragma GCC unroll 8
    for (size_t index = 0; index < words.size(); ++index) {
      words[index] = slot.words[index].load(std::memory_order_acquire);
    }

    const bool is_whole = sequence % 2 == 0 && slot.sequence.load() == sequence;
    const auto item = std::bit_cast<Item>(words);
    if (sequence == 0 || !is_whole || item.address != address || item.stamp != stamp) {
      return std::nullopt;
    }
    return item.value;
  }

  void prefetch(uint64_t address) const {
    __builtin_prefetch(&slots_[index_of(address)]);
  }

  void store(uint64_t address, uint64_t stamp, const Value& value) {
    Slot& slot = slots_[index_of(address)];
    uint64_t sequence = slot.sequence.load(std::memory_order_relaxed);
    if (sequence % 2 != 0 || !slot.sequence.compare_exchange_strong(sequence, sequence + 1)) {
      return;
    }

    const auto words = std::bit_cast<Words>(Item{address, stamp, value});
    for (size_t index = 0; index < words.size(); ++index) {
      slot.words[index].store(words[index], std::memory_order_release);
    }
    slot.sequence.store(sequence + 2, std::memory_order_release);
  }

 private:
  struct Item {
    uint64_t address;
    uint64_t stamp;
    Value value;
  };

  using Words = std::array<uint64_t, sizeof(Item) / 8>;

  struct alignas(64) Slot {
    std::atomic<uint64_t> sequence;
    std::array<std::atomic<uint64_t>, sizeof(Item) / 8> words;
  };
  static_assert(sizeof(Slot) == 64, "one cache line");

  static size_t index_of(uint64_t address) {
    return address * 0x9E3779B97F4A7C15 >> (64 - index_bits);
  }

  std::array<Slot, size_t{1} << index_bits> slots_ = {};
};

}  // namespace hotlens::agent
