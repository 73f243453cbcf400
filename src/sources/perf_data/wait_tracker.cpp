#include "sources/perf_data/wait_tracker.h"

#include <algorithm>

namespace hotlens::perf_data {
namespace {

// The fields of sched:sched_switch on a 64-bit kernel, unchanged since Linux 2.6.
struct SchedulerSwitch {
  uint64_t common;
  char previous_name[16];
  int32_t previous_tid;
  int32_t previous_priority;
  uint64_t previous_state;
  char next_name[16];
  int32_t next_tid;
  int32_t next_priority;
};

// The bits above these mark a preempted thread, differently from one kernel to the next.
constexpr uint64_t sleeping_states = 0xff;

// The tid confirms the layout, and that both sides number threads in the same namespace.
std::optional<SchedulerSwitch> parse_scheduler_switch(const QueuedRecord& queued) {
  perf::SampleRecord sample;
  perf::parse_sample(queued.event->attribute, queued.record.bytes(), sample);

  ByteCursor cursor(sample.raw);
  const auto fields = cursor.read<SchedulerSwitch>();
  return cursor.ok() && fields.previous_tid == queued.tid ? std::optional(fields) : std::nullopt;
}

}  // namespace

WaitTracker::WaitTracker(const Header& header) {
  std::vector<Event> described;
  header.describe_events(described);

  for (size_t index = 0; index < described.size(); ++index) {
    const perf_event_attr& attribute = header.events()[index].attribute;
    const bool is_tracepoint = attribute.type == PERF_TYPE_TRACEPOINT &&
                               described[index].name.starts_with("sched:sched_switch");
    const bool is_counter =
        attribute.type == PERF_TYPE_SOFTWARE && attribute.config == PERF_COUNT_SW_CONTEXT_SWITCHES;

    is_at_switch_.push_back(is_tracepoint || is_counter);
    has_switch_records_ = has_switch_records_ || attribute.context_switch;
    is_active_ = is_active_ || has_switch_records_ || is_tracepoint;
  }
}

void WaitTracker::follow(const QueuedRecord& queued, ProcessTable& processes) {
  const perf_event_header& header = queued.record.header;
  latest_ns_ = std::max(latest_ns_, queued.order);

  if (header.type == PERF_RECORD_SAMPLE && samples_switches(queued.event->id)) {
    follow_switch_sample(queued, processes);
  } else if (is_switch_record(header.type) && (header.misc & PERF_RECORD_MISC_SWITCH_OUT) != 0) {
    begin_wait(queued, (header.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0, processes);
  } else if (is_switch_record(header.type)) {
    end_wait(queued.tid, queued.order);
  } else if (header.type == PERF_RECORD_FORK) {
    threads_.erase(parse_task(queued.record).tid);
  } else if (header.type == PERF_RECORD_EXIT) {
    ThreadState& state = threads_[parse_task(queued.record).tid];
    drop_wait(state);
    state.has_exited = true;
  } else if (header.type == PERF_RECORD_COMM && parse_comm(queued.record).is_exec) {
    // A thread that calls exec takes over the tid of the main thread, which has just exited.
    threads_[queued.tid].has_exited = false;
  }
}

void WaitTracker::follow_switch_sample(const QueuedRecord& queued, ProcessTable& processes) {
  threads_[queued.tid].switch_sample = switch_samples_++;
  if (has_switch_records_ || queued.event->attribute.type != PERF_TYPE_TRACEPOINT) {
    return;
  }

  if (const auto fields = parse_scheduler_switch(queued)) {
    begin_wait(queued, (fields->previous_state & sleeping_states) == 0, processes);
    end_wait(fields->next_tid, queued.order);
  } else {
    ++dropped_;
  }
}

void WaitTracker::begin_wait(const QueuedRecord& queued, bool is_preempted,
                             ProcessTable& processes) {
  ThreadState& state = threads_[queued.tid];
  const auto switch_sample = std::exchange(state.switch_sample, std::nullopt);

  // The idle thread waits for nothing, and nor does one that has ended.
  if (queued.tid <= 0 || state.has_exited) {
    return;
  }

  perf::SampleId id;
  perf::parse_sample_id(queued.event->attribute, queued.record.bytes(), id);

  // For a thread that is asleep when it attaches, hotlens makes up a record, of no CPU. If the
  // kernel has reported that sleep too, its record is the better one.
  const bool was_made_up = state.wait && state.wait->cpu < 0 && id.cpu >= 0;
  if (state.wait && state.wait->cpu >= 0 && id.cpu < 0) {
    return;
  }
  if (!was_made_up) {
    drop_wait(state);
  }

  state.wait = {.start_ns = queued.order,
                .thread = processes.thread(queued.pid, queued.tid),
                .cpu = id.cpu,
                .is_preempted = is_preempted,
                .switch_sample = switch_sample};
}

void WaitTracker::end_wait(int32_t tid, uint64_t time_ns) {
  ThreadState& state = threads_[tid];
  if (state.wait && time_ns > state.wait->start_ns) {
    state.wait->end_ns = time_ns;
    waits_.push_back(*state.wait);
  }

  state.wait.reset();
  state.switch_sample.reset();
}

// The thread has run again, and nothing says since when.
void WaitTracker::drop_wait(ThreadState& state) {
  dropped_ += state.wait ? 1 : 0;
  state.wait.reset();
}

std::vector<Wait> WaitTracker::finish(std::optional<uint64_t> end_ns, Diagnostics& diagnostics) {
  // sched_switch fires in the thread that leaves. Unless all threads were recorded, the few waits
  // whose end it shows would give a false picture.
  if (!has_switch_records_ && (waits_.empty() || dropped_ > waits_.size() / 100)) {
    if (switch_samples_ != 0) {
      diagnostics.notes.emplace_back(
          "no off-CPU time: sched:sched_switch alone does not show when these waits ended. Add "
          "--switch-events, or use hotlens record --off-cpu");
    }
    return {};
  }

  std::vector<int32_t> tids;
  for (const auto& [tid, state] : threads_) {
    tids.push_back(tid);
  }
  std::ranges::sort(tids);
  for (const int32_t tid : tids) {
    end_wait(tid, std::max(latest_ns_, end_ns.value_or(0)));
  }

  if (dropped_ != 0) {
    diagnostics.oddities["waits whose end was not recorded, left out"] = dropped_;
  }
  return std::move(waits_);
}

}  // namespace hotlens::perf_data
