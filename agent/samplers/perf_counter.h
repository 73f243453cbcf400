// A perf event that sends its thread a signal each time that it overflows.
#pragma once

#include <optional>

#include "agent/storage/trace.h"
#include "core/perf/abi.h"

namespace hotlens::agent {

class PerfCounter {
 public:
  // One overflow, or the kernel's count of those that it had no room for.
  struct Overflow {
    uint64_t lost = 0;
    size_t kernel_frame_count = 0;
    std::array<uint64_t, most_kernel_frames> kernel_frames;
  };

  // It starts disabled. Empty, with errno set, on failure.
  static std::optional<PerfCounter> open(perf_event_attr attribute, uint64_t period,
                                         pid_t thread_id, int signal);

  void enable() const;

  // The rest is safe in a signal handler on the counter's thread.

  void set_period(uint64_t period) const;

  // The limit on locked memory may not allow for one. Then each signal stands for one overflow.
  bool has_buffer() const { return static_cast<bool>(buffer_); }

  bool has_overflows() const;

  // False if none is left. A long system call collects several for one signal.
  bool take_overflow(Overflow& overflow) const;

 private:
  uint64_t word_at(uint64_t position) const;

  Descriptor descriptor_;
  Mapping buffer_;
};

}  // namespace hotlens::agent
