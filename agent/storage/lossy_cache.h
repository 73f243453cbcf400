// A fixed-size cache that signal handlers share without waiting for each other.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>

namespace hotlens::agent {

// A value is found by an address, and only with the stamp that it was stored with. Each slot is a
// sequence lock; whoever finds one busy does without the cache.
template <typename Value, unsigned index_bits>
class LossyCache {
 public:
  // Leaves garbage in `value` if it fails. A value that is copied again right after it has been
  // written word by word stalls the CPU, so the walkers have it put where they will use it.
  bool find(uint64_t address, uint64_t stamp, Value& value) const {
    const Slot& slot = slots_[index_of(address)];
    const uint64_t sequence = slot.sequence.load(std::memory_order_acquire);
    const auto word = [&](size_t index) {
      return slot.words[index].load(std::memory_order_acquire);
    };
    if (sequence == 0 || sequence % 2 != 0 || word(0) != address || word(1) != stamp) {
      return false;
    }

#pragma GCC unroll 8
    for (size_t index = 0; index < sizeof(Value) / 8; ++index) {
      const uint64_t part = word(2 + index);
      std::memcpy(reinterpret_cast<uint8_t*>(&value) + 8 * index, &part, sizeof part);
    }
    return slot.sequence.load() == sequence;
  }

  std::optional<Value> find(uint64_t address, uint64_t stamp) const {
    Value value;
    return find(address, stamp, value) ? std::optional(value) : std::nullopt;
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

  static_assert(sizeof(Value) % 8 == 0);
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
