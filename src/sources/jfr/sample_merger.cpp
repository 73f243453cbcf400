#include "sources/jfr/sample_merger.h"

#include <algorithm>
#include <limits>

#include "sources/origin_labels.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens::jfr {
namespace {

constexpr EventId no_event = std::numeric_limits<EventId>::max();

struct TimeSpan {
  uint64_t start_ns = UINT64_MAX;
  uint64_t end_ns = 0;

  static TimeSpan of(const Clock& clock) {
    return {clock.start_ns, clock.start_ns + clock.duration_ns};
  }

  void include(const TimeSpan& other) {
    start_ns = std::min(start_ns, other.start_ns);
    end_ns = std::max(end_ns, other.end_ns);
  }

  bool holds_middle_of(const TimeSpan& other) const {
    const uint64_t middle = other.start_ns / 2 + other.end_ns / 2;
    return start_ns <= middle + 1 && middle <= end_ns;
  }
};

// A profiler that runs beside the JDK's recorder leaves it to that to name the process.
void lend_pid(const MergedChunk& lender, MergedChunk& chunk) {
  constexpr uint64_t slack_ns = 1'000'000'000;
  const TimeSpan own = TimeSpan::of(chunk.clock);
  const TimeSpan other = TimeSpan::of(lender.clock);

  if (chunk.pid < 0 && chunk.file == lender.file && own.start_ns <= other.end_ns + slack_ns &&
      other.start_ns <= own.end_ns + slack_ns) {
    chunk.pid = lender.pid;
    chunk.host = lender.host;
  }
}

void share_pids(std::vector<MergedChunk>& chunks) {
  for (size_t index = 1; index < chunks.size(); ++index) {
    lend_pid(chunks[index - 1], chunks[index]);
  }
  for (size_t index = chunks.size(); index > 1; --index) {
    lend_pid(chunks[index - 1], chunks[index - 2]);
  }
}

// Events of one name are added up. So where two measure the same thing at the same time, the worse
// gets another name.
void rename_duplicates(std::vector<MergedChunk>& chunks) {
  std::map<std::pair<ProcessKey, std::string>, std::map<Rank, TimeSpan>> spans;
  for (const MergedChunk& chunk : chunks) {
    for (const Series& series : chunk.content.series) {
      spans[{chunk.process(), series.event.name}][series.rank].include(TimeSpan::of(chunk.clock));
    }
  }

  for (MergedChunk& chunk : chunks) {
    for (Series& series : chunk.content.series) {
      const auto is_better = [&](const auto& rival) {
        return rival.first < series.rank && rival.second.holds_middle_of(TimeSpan::of(chunk.clock));
      };
      if (std::ranges::any_of(spans[{chunk.process(), series.event.name}], is_better)) {
        series.event.name.insert(0, "other-");
      }
    }
  }
}

// The first event is what a command shows unless it is told otherwise.
auto display_order(const Event& event) {
  constexpr std::string_view names[] = {"cpu",       "",        "wall", "alloc",  "live",
                                        "nativemem", "unfreed", "lock", "socket", "socket-bytes",
                                        "queue",     "native",  "park"};
  const auto* found = std::ranges::find(names, event.unit == Unit::count ? "" : event.name);
  return std::pair(found - names, event.identity());
}

class SampleMerger {
 public:
  SampleMerger(std::vector<MergedChunk>& chunks, Profile& profile)
      : chunks_(chunks), profile_(profile), first_event_(std::ssize(profile.events)) {
    // Of the programs that perf saw under one pid, the JVM is the last.
    for (ProcessId id = 0; id < profile.processes.size(); ++id) {
      processes_[{"", profile.processes[id].pid}] = id;
    }
    for (ThreadId id = 0; id < profile.threads.size(); ++id) {
      unclaimed_threads_[{profile.threads[id].process, profile.threads[id].tid}] = id;
    }
  }

  void run() {
    add_events();
    reserve_columns();
    for (const MergedChunk& chunk : chunks_) {
      endpoints_.insert(chunk.content.labels.endpoints.begin(),
                        chunk.content.labels.endpoints.end());
    }
    for (MergedChunk& chunk : chunks_) {
      add_chunk(chunk);
    }
    profile_.samples.put_in_time_order();
  }

 private:
  std::vector<Event>::iterator find_event(const Event& event) {
    return std::ranges::find(profile_.events.begin() + first_event_, profile_.events.end(),
                             event.identity(), &Event::identity);
  }

  void add_events() {
    std::vector<Event>& events = profile_.events;

    for (const MergedChunk& chunk : chunks_) {
      for (const Series& series : chunk.content.series) {
        if (find_event(series.event) == events.end()) {
          events.emplace_back(series.event).record_count = 0;
        }
        if (series.is_snapshot) {
          last_snapshots_[{chunk.process(), series.event.name}] = &chunk;
        }
      }
      if (events.size() > most_events) {
        throw Error("the recording has more than {} kinds of sample", most_events);
      }
    }
    std::ranges::sort(events.begin() + first_event_, events.end(), {}, display_order);
  }

  void reserve_columns() {
    SampleColumns& columns = profile_.samples;
    size_t rows = columns.size();
    for (const MergedChunk& chunk : chunks_) {
      rows += chunk.content.samples.size();
    }

    const auto reserve = [rows](auto&... column) { (column.reserve(rows), ...); };
    reserve(columns.time_ns, columns.weight, columns.stack, columns.thread, columns.cpu,
            columns.event);
  }

  EventId count_series(const Series& series, const MergedChunk& chunk) {
    Diagnostics& diagnostics = profile_.diagnostics;
    const uint64_t records = series.event.record_count;

    if (series.is_snapshot && last_snapshots_[{chunk.process(), series.event.name}] != &chunk) {
      // Our agent writes a list into every chunk on purpose.
      if (!series.event.source.starts_with("hotlens.") &&
          !series.event.source.starts_with("jdk.")) {
        diagnostics.oddities["live objects in lists that a later one replaces, skipped"] += records;
      }
      return no_event;
    }
    if (series.untested_bytes != 0) {
      diagnostics.notes.push_back(fmt::format(
          "live leaves out {} of objects that no collection has looked at yet. To start one: jcmd "
          "PID GC.run",
          format_bytes(series.untested_bytes)));
    }
    if (series.is_period_assumed) {
      diagnostics.oddities["samples whose period is not stated, taken as 20 ms"] += records;
    }

    const auto event = find_event(series.event);
    event->record_count += records;
    diagnostics.sample_records += series.repeats_records ? 0 : records;
    return event - profile_.events.begin();
  }

  ThreadId find_thread(const ProcessKey& key, ChunkThread& thread) {
    const auto [process, is_new_process] = processes_.try_emplace(key, profile_.processes.size());
    if (is_new_process) {
      profile_.processes.push_back({key.second, "java"});
    }

    const auto [found, is_new] = threads_.try_emplace(
        {process->second, thread.tid, thread.tid > 0 ? "" : thread.name, thread.java_id},
        profile_.threads.size());
    if (is_new) {
      if (const auto known = unclaimed_threads_.extract({process->second, thread.tid})) {
        found->second = known.mapped();
      } else {
        profile_.threads.push_back({process->second, thread.tid});
      }
    }
    profile_.threads[found->second].name = std::move(thread.name);
    return found->second;
  }

  void add_chunk(MergedChunk& chunk) {
    ChunkSamples content = std::move(chunk.content);

    std::vector<EventId> events;
    events.reserve(content.series.size());
    for (const Series& series : content.series) {
      events.push_back(count_series(series, chunk));
    }

    std::vector<ThreadId> threads;
    threads.reserve(content.threads.size());
    for (ChunkThread& thread : content.threads) {
      threads.push_back(find_thread(chunk.process(), thread));
    }

    const LabelSetId origin = origin_labels(chunk.file, chunk.host, profile_.labels);
    const std::vector<LabelSetId> labels =
        merge_labels(content.labels.table, endpoints_, origin, profile_.labels);

    for (Sample& sample : content.samples) {
      sample.labels = labels[sample.labels];
      sample.event = events[sample.event];
      sample.thread = threads[sample.thread];
      if (sample.event != no_event) {
        profile_.add_sample(sample);
      }
    }
  }

  std::vector<MergedChunk>& chunks_;
  Profile& profile_;
  ptrdiff_t first_event_;
  Endpoints endpoints_;

  std::map<std::pair<ProcessKey, std::string>, const MergedChunk*> last_snapshots_;
  std::map<ProcessKey, ProcessId> processes_;
  std::map<std::tuple<ProcessId, int32_t, std::string, uint64_t>, ThreadId> threads_;
  std::map<std::pair<ProcessId, int32_t>, ThreadId> unclaimed_threads_;  // From perf.data.
};

}  // namespace

void merge_samples(std::vector<MergedChunk> chunks, Profile& profile) {
  share_pids(chunks);
  rename_duplicates(chunks);
  SampleMerger(chunks, profile).run();
}

}  // namespace hotlens::jfr
