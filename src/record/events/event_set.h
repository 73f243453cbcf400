// The open events of a recording: one of each kind for each thread and CPU.
#pragma once

#include <set>

#include "record/events/event_plan.h"
#include "record/events/ring_buffer.h"
#include "record/process/family.h"
#include "sources/perf_data/event_table.h"

namespace hotlens::record {

class EventSet {
 public:
  explicit EventSet(EventPlan plan);

  const EventPlan& plan() const { return plan_; }
  RingBuffers& buffers() { return buffers_; }

  // One of these three. Threads and processes that start later inherit the events.
  void open_for_command(int32_t pid, bool samples_from_exec);
  void open_for_processes(const Family& family);
  void open_for_system();

  // For lack of file descriptors.
  size_t uncovered_threads() const { return uncovered_threads_; }

  // A thread that started while the events were being opened may both inherit them and get its own.
  bool may_have_doubles() const { return may_have_doubles_; }

  // The events of the plan, then the tracking event, each with the ids that the kernel gave it.
  void describe(perf_data::EventTable& table) const;

  void start_tracking() const;
  void start_sampling() const;
  void stop() const;

  struct Totals {
    uint64_t count = 0;
    uint64_t lost = 0;  // Zero before Linux 6.0.
  };
  Totals totals_of(size_t event) const;

 private:
  struct Kind {
    std::string name;
    perf_event_attr attribute;
    std::vector<File> files;
    std::vector<uint64_t> ids;
  };

  // These return an errno that concerns only this thread, or zero. Any other refusal throws.
  int open_for_thread(int32_t tid);
  int open_on_cpus(Kind& kind, int32_t tid);
  bool open_new_threads(std::span<const int32_t> pids, std::set<int32_t>& seen, size_t& room);

  EventPlan plan_;
  RingBuffers buffers_;
  std::vector<Kind> kinds_;
  size_t uncovered_threads_ = 0;
  bool may_have_doubles_ = false;
};

}  // namespace hotlens::record
