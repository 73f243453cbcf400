// What interrupts one thread for its CPU samples: a perf event or a timer.
#pragma once

#include <ctime>
#include <random>

#include "agent/samplers/cpu_plan.h"
#include "agent/samplers/perf_counter.h"

namespace hotlens::agent {

class CpuSource {
 public:
  CpuSource() = default;
  CpuSource(const CpuSource&) = delete;
  ~CpuSource() { close(); }

  // The first interval is cut short at random. Otherwise a thread would on average lose half a
  // sample, and one that lives for less than an interval would never be seen.
  bool open_counter(const CpuPlan& plan, pid_t thread_id, uint64_t first_interval);
  bool open_timer(const CpuPlan& plan, pid_t thread_id);
  void start(const CpuPlan& plan, uint64_t first_interval);
  void close();

  // The rest is for the signal handler.

  const PerfCounter* counter() const { return counter_ ? &*counter_ : nullptr; }

  // True at the first overflow, from which on the counter has the full interval.
  bool settle(const CpuPlan& plan);

 private:
  std::optional<PerfCounter> counter_;
  std::optional<timer_t> timer_;
  bool is_settled_ = false;
};

}  // namespace hotlens::agent
