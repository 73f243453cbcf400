#include "record/recorder.h"

#include <sys/resource.h>

#include <random>

#include "core/perf/event_names.h"
#include "record/collector.h"
#include "record/events/tracepoints.h"
#include "record/existing_state.h"
#include "record/process/proc_files.h"
#include "record/writing/output_files.h"
#include "record/writing/record_encoding.h"
#include "sources/side_folder.h"
#include "support/text.h"

namespace hotlens::record {
namespace {

// A command has been forked by now, and keeps its own limit.
void raise_descriptor_limit() {
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// The first id is random, and ties the side folder to this recording.
std::vector<StoredEvent> stored_events(const EventPlan& plan) {
  std::random_device random;
  uint64_t id = pair_key(random() >> 1, random()) + 1;

  std::vector<StoredEvent> events;
  for (const EventSpec& spec : plan.events) {
    events.push_back({spec.name, stored_attribute(spec.attribute), id++});
  }
  return events;
}

PerfDataWriter create_output(const RecordOptions& options, const EventPlan& plan,
                             const std::vector<StoredEvent>& events) {
  HeaderSections sections = describe_recording(events);

  std::vector<std::string> tracepoints;
  for (const EventSpec& spec : plan.events) {
    if (!spec.tracepoint.empty()) {
      tracepoints.push_back(spec.tracepoint);
    }
  }
  if (!tracepoints.empty()) {
    sections[perf::feature_tracing_data] = tracing_data(tracepoints);
  }

  File file = create_recording_file(options.output);
  side_folder::create(options.output, events.front().id);
  return {std::move(file), events, std::move(sections), options.compresses};
}

std::vector<std::string> warnings_at_start(const RecordOptions& options, const Family& attached,
                                           EventSet& events) {
  std::vector<std::string> warnings;

  if (attached.left_out_count() != 0) {
    warnings.push_back(
        fmt::format("the children that already exist ({}) will not be recorded. Add --children.",
                    format_count(attached.left_out_count())));
  }

  if (options.events.wants_off_cpu && !events.plan().has_switch_stacks) {
    warnings.emplace_back(
        "waits will have their times but no stacks. For those, run as root, or: sudo sysctl "
        "kernel.perf_event_paranoid=1");
  }
  if (const RingBuffers& buffers = events.buffers(); buffers.is_cramped()) {
    warnings.push_back(fmt::format(
        "the limit on locked memory leaves {} KB of buffer for each CPU, and {} KB of stack for "
        "each sample. Raise it (ulimit -l), or: sudo sysctl kernel.perf_event_mlock_kb={}",
        buffers.size >> 10, (buffers.stack_copy_size() + 1023) >> 10,
        (buffers.wanted_size >> 10) + 1024));
  }
  if (events.uncovered_threads() != 0) {
    warnings.push_back(fmt::format(
        "{} will not be recorded: the limit on open files is reached. Raise it: ulimit -n 65536",
        count_of(events.uncovered_threads(), "thread")));
  }
  return warnings;
}

// The parts of one recording, in the order in which they are set up.
class Session {
 public:
  Session(const RecordOptions& options, Target& target, const Family& attached, EventSet& events)
      : options_(options),
        target_(target),
        attached_(attached),
        events_(events),
        stored_(stored_events(events.plan())),
        writer_(create_output(options, events.plan(), stored_)),
        transcriber_(header_, stored_, writer_, side_folder::path_for(options.output)),
        writing_(header_.events(), transcriber_, writer_, events.may_have_doubles()) {
    events.describe(header_.events());
  }

  void run(const OnStart& on_start) {
    writing_.start(start_tracking());
    Collector collector(events_.buffers(), header_.events(), transcriber_.stack_tops(), writing_);

    const bool is_delayed = options_.delay.count() != 0;
    start_ns_ = now_ns();
    if (!is_delayed && !samples_from_exec(options_, target_)) {
      start_sampling(collector);
    }
    on_start(warnings_at_start(options_, attached_, events_));
    target_.start();

    bool goes_on = collector.collect_until(Clock::now() + options_.delay, target_);
    if (goes_on && is_delayed) {
      start_sampling(collector);
    }

    const auto end =
        options_.duration ? Clock::now() + *options_.duration : Clock::time_point::max();
    goes_on = goes_on && collector.collect_until(end, target_);

    events_.stop();
    end_ns_ = now_ns();
    collector.collect();
    if (goes_on) {
      target_.stop();
    }
  }

  Summary finish() {
    std::optional<std::string> failure = writing_.finish();
    failure = failure ? failure : close_file();

    Summary summary = transcriber_.finish();
    summary.duration_ns = end_ns_ - start_ns_;
    summary.file_size = writer_.size();
    for (size_t event = 0; event < stored_.size(); ++event) {
      const bool is_clock = perf::is_clock_event(stored_[event].attribute);
      summary.events[event].counted_ns = is_clock ? events_.totals_of(event).count : 0;
    }

    if (failure) {
      summary.is_cut_short = true;
      summary.warnings = {*failure +
                          ". The recording stopped there; what came before is readable."};
    }
    return summary;
  }

  static bool samples_from_exec(const RecordOptions& options, const Target& target) {
    return target.is_command() && !options.covers_all_cpus && options.delay.count() == 0;
  }

 private:
  // Whatever changes while /proc is being read is also reported by the kernel, and applied later.
  ByteBuilder start_tracking() const {
    ByteBuilder records;
    if (events_.plan().samples_kernel) {
      describe_kernel(records);
    }

    if (options_.covers_all_cpus || !target_.is_command()) {
      events_.start_tracking();
      for (const int32_t pid : options_.covers_all_cpus ? all_processes() : attached_.members()) {
        describe_process(pid, records);
      }
    }
    return records;
  }

  void start_sampling(Collector& collector) {
    start_ns_ = now_ns();
    events_.start_sampling();

    ByteBuilder records;
    if (options_.events.wants_off_cpu && events_.uncovered_threads() == 0) {
      for (const int32_t pid : target_.is_command() ? target_.pids() : attached_.members()) {
        describe_sleeping_threads(pid, records);
      }
    }
    collector.collect(records.bytes());
  }

  std::optional<std::string> close_file() {
    uint64_t lost = 0;
    for (size_t event = 0; event < stored_.size(); ++event) {
      lost += events_.totals_of(event).lost;
    }

    try {
      transcriber_.add_unannounced_loss(lost, end_ns_);
      writer_.finish(start_ns_, end_ns_);
    } catch (const Error& error) {
      return error.what();
    }
    return std::nullopt;
  }

  const RecordOptions& options_;
  Target& target_;
  const Family& attached_;
  EventSet& events_;

  perf_data::Header header_;
  std::vector<StoredEvent> stored_;
  PerfDataWriter writer_;
  Transcriber transcriber_;
  WritingThread writing_;
  uint64_t start_ns_ = 0;
  uint64_t end_ns_ = 0;
};

}  // namespace

Summary record_native(const RecordOptions& options, Target& target, const OnStart& on_start) {
  raise_descriptor_limit();
  EventSet events(plan_events(options.events));

  const Family attached(target.is_command() ? std::vector<int32_t>() : target.pids(),
                        options.covers_children);

  if (options.covers_all_cpus) {
    events.open_for_system();
  } else if (target.is_command()) {
    events.open_for_command(target.pids().front(), Session::samples_from_exec(options, target));
  } else {
    events.open_for_processes(attached);
  }

  Session session(options, target, attached, events);
  session.run(on_start);
  return session.finish();
}

}  // namespace hotlens::record
