// The threads that are being sampled, each with its source of CPU samples.
#pragma once

#include <deque>

#include "agent/samplers/cpu_source.h"
#include "agent/samplers/switch_meter.h"
#include "agent/storage/thread_directory.h"

namespace hotlens::agent {

// A stack that can be recorded again without a walk.
struct KeptStack {
  uint32_t generation = 0;
  EntryId stack = 0;
};

struct SampledThread {
  std::atomic<pid_t> id = 0;  // Zero while the record is free.
  uint32_t serial = 0;
  CpuSource cpu;
  SwitchMeter switches;

  // HotSpot's JavaThread, for a walk from outside. Zero if it is not known.
  std::atomic<uint64_t> vm_thread = 0;

  // The weight of the wall-clock sample that the thread has been asked to take.
  std::atomic<uint32_t> wall_request = 0;

  // The wall sampler's: where the thread sleeps, as long as its CPU time stays at this.
  uint64_t asleep_at_cpu_ns = 0;
  KeptStack sleeping;
  EntryId sleeping_labels = 0;

  // The handler's: its last walk, if that took longer than the interval.
  uint64_t slow_walk_position = 0;
  uint64_t slow_walk_end_ns = 0;
  KeptStack slow_walk;

  SampledThread* next_in_bucket = nullptr;
};

class ThreadList {
 public:
  ThreadList(CpuPlan plan, ThreadDirectory& directory, Counters& counters);
  ThreadList(const ThreadList&) = delete;

  // Safe in a signal handler, which may use the record of its own thread.
  SampledThread* find(pid_t id) const;

  size_t size() const { return size_; }

  // For a thread that has just begun or is about to end, on that thread.
  void add_current();
  void remove_current();

  // Adds the thread if it is new.
  void set_java_thread(pid_t id, const JavaIdentity& identity, uint64_t vm_thread);

  // Gives every thread a new perf event, which sends the usual signal.
  void stop_using_traps();

  // Gives every thread a new source, unless this is the usual signal already.
  void use_signal(int signal);

  // Gives a timer to each thread that switches too often for its perf event.
  void move_to_timers();

  // Catches up with /proc, for the threads that come and go unannounced.
  void scan();

  // Visits those whose id `is_wanted`. A thread that ends meanwhile waits for its visit.
  void for_each(const std::function<bool(pid_t)>& is_wanted,
                const std::function<void(SampledThread&)>& visit);

 private:
  SampledThread& find_or_add(pid_t id);
  SampledThread& free_record_for(pid_t id);
  void open_source(SampledThread& thread, pid_t id, uint64_t first_interval);
  uint64_t random_first_interval();
  void close_source(SampledThread& thread);
  void reopen_sources();
  void remove(SampledThread& thread, const std::string& name);

  CpuPlan plan_;
  ThreadDirectory& directory_;
  Counters& counters_;

  // Records are reused but never unlinked, so a handler can always follow the links.
  std::array<std::atomic<SampledThread*>, 256> buckets_ = {};
  std::atomic<size_t> size_ = 0;

  std::mutex mutex_;
  std::deque<SampledThread> records_;
  uint64_t spare_descriptors_;
  std::minstd_rand random_;
};

}  // namespace hotlens::agent
