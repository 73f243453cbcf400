// Where the stacks of threads end, as the unwinder has found out. The kernel copies on into
// whatever is mapped above, often all 64 KB, and the recorder need not copy that again.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace hotlens::record {

// One thread writes and another reads. It may forget a thread, which only costs time.
class StackTops {
 public:
  // Zero if it is not known.
  uint64_t of(int32_t tid) const {
    const uint64_t entry = entries_[slot_of(tid)].load(std::memory_order_relaxed);
    return entry >> address_bits == tag_of(tid) ? entry & address_mask : 0;
  }

  void set(int32_t tid, uint64_t top) {
    if (of(tid) != top) {
      const uint64_t entry = tag_of(tid) << address_bits | (top <= address_mask ? top : 0);
      entries_[slot_of(tid)].store(entry, std::memory_order_relaxed);
    }
  }

 private:
  // A tid has at most 22 bits.
  static constexpr unsigned slot_count = 4096;
  static constexpr unsigned address_bits = 48;
  static constexpr uint64_t address_mask = (uint64_t{1} << address_bits) - 1;

  static size_t slot_of(uint32_t tid) { return tid % slot_count; }
  static uint64_t tag_of(uint32_t tid) { return tid / slot_count; }

  std::array<std::atomic<uint64_t>, slot_count> entries_ = {};
};

}  // namespace hotlens::record
