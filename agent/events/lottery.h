// Decides which of many calls are sampled.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace hotlens::agent {

// A call of `amount` bytes or nanoseconds is sampled with the chance `amount / interval`, so a
// sample stands for the larger of the two. Safe in a signal handler, and lock-free.
//
// The draws step round the unit circle by the golden ratio. They are spread more evenly than random
// ones over any pattern that repeats, so the estimates vary less.
class Lottery {
 public:
  // With zero every call is sampled.
  void set_interval(uint64_t interval) {
    interval_.store(interval > 1 ? interval : 1, std::memory_order_relaxed);
  }

  uint64_t interval() const { return interval_.load(std::memory_order_relaxed); }

  bool draws(uint64_t amount) {
    return draws(amount, reinterpret_cast<uint64_t>(__builtin_thread_pointer()));
  }

  // The draws are spread evenly over the calls of each `stream`.
  bool draws(uint64_t amount, uint64_t stream) {
    // Threads that share a slot may repeat each other's draw, which does not change its chance.
    const uint64_t offset = stream * golden_ratio;
    std::atomic<uint64_t>& position = slots_[offset >> (64 - slot_bits)].position;

    const uint64_t next = position.load(std::memory_order_relaxed) + golden_ratio;
    position.store(next, std::memory_order_relaxed);
    return static_cast<__uint128_t>(next + offset) * interval() >> 64 < amount;
  }

  // How many calls like it a sampled one stands for.
  double scale_of(uint64_t amount) const {
    return amount < interval() ? static_cast<double>(interval()) / amount : 1;
  }

 private:
  static constexpr uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  static constexpr unsigned slot_bits = 9;

  struct alignas(64) Slot {
    std::atomic<uint64_t> position = 0;
  };

  std::atomic<uint64_t> interval_ = 0;
  std::array<Slot, size_t{1} << slot_bits> slots_ = {};
};

}  // namespace hotlens::agent
