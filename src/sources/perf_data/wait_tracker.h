// Works out when each thread was off its CPU, from switch records or from samples of
// sched:sched_switch. Records come in time order.
#pragma once

#include <optional>

#include "sources/perf_data/header.h"
#include "sources/perf_data/process_table.h"
#include "sources/perf_data/record_queue.h"

namespace hotlens::perf_data {

struct Wait {
  uint64_t start_ns = 0;
  uint64_t end_ns = 0;
  ThreadId thread = 0;
  int32_t cpu = -1;
  bool is_preempted = false;

  // Which of the samples at switches, counted from the first, has its stack.
  std::optional<uint32_t> switch_sample;
};

class WaitTracker {
 public:
  explicit WaitTracker(const Header& header);

  static bool is_switch_record(uint32_t type) {
    return type == PERF_RECORD_SWITCH || type == PERF_RECORD_SWITCH_CPU_WIDE;
  }

  // False for most recordings, which then cost nothing here.
  bool is_active() const { return is_active_; }

  // Whether a sample of this event is taken as a thread leaves its CPU.
  bool samples_switches(EventId event) const {
    return is_active_ && event < is_at_switch_.size() && is_at_switch_[event];
  }

  void follow(const QueuedRecord& queued, ProcessTable& processes);

  // Threads that are still waiting have waited until the end of the recording.
  std::vector<Wait> finish(std::optional<uint64_t> end_ns, Diagnostics& diagnostics);

 private:
  struct ThreadState {
    std::optional<Wait> wait;
    std::optional<uint32_t> switch_sample;  // Its switch record follows at once.
    bool has_exited = false;
  };

  void follow_switch_sample(const QueuedRecord& queued, ProcessTable& processes);
  void begin_wait(const QueuedRecord& queued, bool is_preempted, ProcessTable& processes);
  void end_wait(int32_t tid, uint64_t time_ns);
  void drop_wait(ThreadState& state);

  bool is_active_ = false;
  bool has_switch_records_ = false;
  std::vector<bool> is_at_switch_;

  HashMap<int32_t, ThreadState> threads_;
  std::vector<Wait> waits_;
  uint32_t switch_samples_ = 0;
  uint64_t dropped_ = 0;
  uint64_t latest_ns_ = 0;
};

}  // namespace hotlens::perf_data
