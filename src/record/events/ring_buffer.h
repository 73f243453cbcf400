// A buffer that the kernel fills with the records of one CPU.
#pragma once

#include <optional>
#include <vector>

#include "core/perf/abi.h"
#include "support/file.h"
#include "support/pages.h"

namespace hotlens::record {

// It belongs to an idle event of the recorder's own, into which the real events are directed. That
// one never hangs up, whichever of the recorded threads ends.
class RingBuffer {
 public:
  // `size` is a power of two. The descriptor becomes readable each time that `wake_size` more
  // bytes are written. Empty if the limit on locked memory does not allow the size.
  static std::optional<RingBuffer> create(int cpu, size_t size, size_t wake_size);

  int descriptor() const { return owner_.descriptor(); }

  // Calls visit(bytes) for each new record, and then gives its space back.
  template <typename Visit>
  void drain(Visit visit) {
    const uint64_t head = __atomic_load_n(&control().data_head, __ATOMIC_ACQUIRE);

    for (uint64_t tail = control().data_tail; tail != head;) {
      const Bytes record = record_at(tail);
      tail += record.size();
      prefetch(tail, head);
      visit(record);
      __atomic_store_n(&control().data_tail, tail, __ATOMIC_RELEASE);
    }
  }

 private:
  perf_event_mmap_page& control() const {
    return *reinterpret_cast<perf_event_mmap_page*>(pages_.bytes().data());
  }

  Bytes record_at(uint64_t position);
  void prefetch(uint64_t position, uint64_t head) const;

  File owner_;
  Pages pages_;
  Bytes data_;
  std::vector<uint8_t> joined_;  // For a record that wraps around the end.
};

// Two buffers for each CPU, as large as the rate calls for and the limits allow.
struct RingBuffers {
  explicit RingBuffers(uint64_t samples_per_second);

  // A small buffer holds more samples if they copy less of the stack.
  uint32_t stack_copy_size() const;

  // Whether the limits have left so little that samples or deep stacks are at risk.
  bool is_cramped() const;

  std::vector<int> cpus;
  std::vector<RingBuffer> for_samples;
  std::vector<RingBuffer> for_tracking;
  size_t size = 0;
  size_t wanted_size = 0;
};

}  // namespace hotlens::record
