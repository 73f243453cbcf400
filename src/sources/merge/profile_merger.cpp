#include "sources/merge/profile_merger.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "sources/limits.h"
#include "sources/merge/findings.h"
#include "sources/origin_labels.h"
#include "support/error.h"

namespace hotlens {
namespace {

// What is distinct within a part stays so: the second of a key goes with other parts' second.
template <typename Key, typename Entry>
uint32_t find_or_add(std::map<Key, std::vector<uint32_t>>& ids, std::map<Key, size_t>& seen_in_part,
                     const Key& key, Entry entry, std::vector<Entry>& entries) {
  std::vector<uint32_t>& namesakes = ids[key];
  const size_t index = seen_in_part[key]++;

  if (index == namesakes.size()) {
    namesakes.push_back(entries.size());
    entries.push_back(std::move(entry));
  }
  return namesakes[index];
}

// Times since a boot compare only on one host.
std::string clock_of(const Profile& part) {
  return part.has_wall_times() ? "wall" : "on " + part.metadata.hostname;
}

}  // namespace

void ProfileMerger::add(LoadedProfile part, std::string_view file) {
  Profile& source = part.profile;
  source.finish();

  const LabelSetId origin = origin_labels(file, source.metadata.hostname, profile_.labels);
  const std::vector<LabelSetId> labels = profile_.labels.adopt(source.labels, origin);
  const std::vector<EventId> events = add_events(source);
  const std::vector<ThreadId> threads = add_threads(source);
  const std::vector<StackId> stacks = add_stacks(part);

  for (size_t row = 0; row < source.samples.size(); ++row) {
    Sample sample = source.samples.at(row);
    sample.labels = labels[sample.labels];
    sample.event = events[sample.event];
    sample.thread = threads[sample.thread];
    sample.stack = stacks[sample.stack];
    profile_.add_sample(sample);

    if (__builtin_add_overflow(weights_[sample.event], sample.weight, &weights_[sample.event])) {
      throw Error("the weights of the files add up to more than 64 bits hold");
    }
  }

  merge_findings(source, std::exchange(is_empty_, false), profile_);
  note_event_names(source);

  const auto [first_ns, last_ns] = source.time_span();
  if (source.samples.size() != 0) {
    runs_.push_back({clock_of(source), profile_.samples.size(), profile_.diagnostics.losses.size(),
                     first_ns, last_ns, source.start_wall_ns()});
  }
}

std::vector<EventId> ProfileMerger::add_events(const Profile& part) {
  std::vector<Event>& events = profile_.events;
  std::vector<EventId> ids;

  for (const Event& event : part.events) {
    // A recording may hold one event twice.
    size_t id = 0;
    while (id < events.size() &&
           (events[id].identity() != event.identity() || std::ranges::count(ids, id) != 0)) {
      ++id;
    }

    if (id == most_events) {
      throw Error("the files hold more than {} kinds of sample", most_events);
    }
    if (id == events.size()) {
      events.emplace_back(event).sample_count = 0;
      weights_.push_back(0);
    } else {
      events[id].record_count += event.record_count;
      events[id].is_measured_by_weight |= event.is_measured_by_weight;
      events[id].is_precise &= event.is_precise;
    }
    ids.push_back(id);
  }
  return ids;
}

std::vector<ThreadId> ProfileMerger::add_threads(const Profile& part) {
  std::map<decltype(processes_)::key_type, size_t> seen_processes;
  std::vector<ProcessId> processes;
  for (const Process& process : part.processes) {
    processes.push_back(find_or_add(processes_, seen_processes,
                                    {part.metadata.hostname, process.pid, process.name}, process,
                                    profile_.processes));
  }

  std::map<decltype(threads_)::key_type, size_t> seen_threads;
  std::vector<ThreadId> threads;
  for (Thread thread : part.threads) {
    thread.process = processes[thread.process];
    threads.push_back(find_or_add(threads_, seen_threads, {thread.process, thread.tid, thread.name},
                                  thread, profile_.threads));
  }
  return threads;
}

std::vector<StackId> ProfileMerger::add_stacks(const LoadedProfile& part) {
  const std::vector<LocationId> locations = codes_.add(part);
  const StackTree& stacks = part.profile.stacks;

  std::vector<StackId> ids(stacks.size());
  std::iota(ids.begin(), ids.begin() + stack_end_count, 0);
  for (StackId stack = stack_end_count; stack < stacks.size(); ++stack) {
    ids[stack] = profile_.stacks.child(ids[stacks.parent(stack)], locations[stacks.key(stack)]);
  }
  return ids;
}

void ProfileMerger::note_event_names(const Profile& part) {
  std::set<std::pair<std::string, Unit>> names;
  for (const Event& event : part.events) {
    if (event.sample_count != 0) {
      names.emplace(event.name, event.unit);
    }
  }

  for (const auto& name : names) {
    ++parts_with_event_[name];
  }
}

// By run: what to add to its times. Different clocks meet on the wall clock if all can, and
// otherwise start together.
std::vector<uint64_t> ProfileMerger::find_shifts() {
  std::map<std::string, uint64_t> starts;
  bool knows_wall_times = true;
  for (const Run& run : runs_) {
    uint64_t& start = starts.try_emplace(run.clock, run.first_ns).first->second;
    start = std::min(start, run.first_ns);
    knows_wall_times &= run.start_wall_ns != 0;
  }
  if (starts.size() == 1) {
    return {};
  }

  uint64_t common_start = 0;
  for (const auto& [clock, start] : starts) {
    common_start = std::max(common_start, start);
  }
  if (!knows_wall_times) {
    profile_.diagnostics.notes.emplace_back(
        "The files have different clocks, so each clock counts from its first sample.");
  }

  std::vector<uint64_t> shifts;
  for (const Run& run : runs_) {
    shifts.push_back(knows_wall_times ? run.start_wall_ns - run.first_ns
                                      : common_start - starts[run.clock]);
  }
  return shifts;
}

void ProfileMerger::align_clocks() {
  if (profile_.time_span().second == 0) {
    return;
  }

  // A filter by time would drop or keep all samples that have none.
  const bool has_untimed = std::ranges::count(runs_, 0, &Run::last_ns) != 0;
  if (has_untimed) {
    profile_.diagnostics.notes.emplace_back(
        "Some of the files have no times, so those of the others are not used.");
    profile_.diagnostics.losses.clear();
  }

  const std::vector<uint64_t> shifts =
      has_untimed ? std::vector<uint64_t>(runs_.size()) : find_shifts();
  if (shifts.empty()) {
    return;
  }

  const SampleColumns all = std::exchange(profile_.samples, {});
  std::vector<Loss>& losses = profile_.diagnostics.losses;
  size_t row = 0;
  size_t loss = 0;

  for (size_t index = 0; index < runs_.size(); ++index) {
    for (; row < runs_[index].end_row; ++row) {
      Sample sample = all.at(row);
      sample.time_ns = has_untimed ? 0 : sample.time_ns + shifts[index];
      profile_.samples.push_back(sample);
    }
    for (; loss < std::min(runs_[index].end_loss, losses.size()); ++loss) {
      losses[loss].time_ns += shifts[index];
    }
  }
}

void ProfileMerger::finish() {
  codes_.finish();
  align_clocks();
  profile_.samples.put_in_time_order();
  std::ranges::stable_sort(profile_.diagnostics.losses, {}, &Loss::time_ns);

  std::vector<std::string> names;
  bool has_common_event = runs_.empty();
  for (const auto& [event, parts] : parts_with_event_) {
    names.push_back(event.first);
    has_common_event |= parts == runs_.size();
  }
  if (!has_common_event) {
    profile_.diagnostics.warnings.push_back(fmt::format(
        "no event is in all of the files, so these are counted apart: {}", fmt::join(names, ", ")));
  }
}

}  // namespace hotlens
