#include "analysis/selection.h"

#include <algorithm>

#include "analysis/name_match.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens {
namespace {

using Patterns = std::vector<std::string>;

// What a location, or a stack through any of its locations, has in it.
enum Mark : uint8_t { focus_function = 1, focus_module = 2, dropped = 4 };

// A misspelt name must not pass for a function that costs nothing.
template <typename Match>
std::vector<bool> match_any(const Patterns& patterns, size_t size, std::string_view noun,
                            Match match) {
  std::vector<bool> all(size);

  for (const std::string& pattern : patterns) {
    const std::vector<bool> marks = match(pattern);
    if (std::find(marks.begin(), marks.end(), true) == marks.end()) {
      throw Error("no sampled {} matches {}. `hotlens report --by {}` lists them.", noun, pattern,
                  noun);
    }
    std::transform(marks.begin(), marks.end(), all.begin(), all.begin(), std::logical_or());
  }
  return all;
}

std::vector<bool> functions_named(const LoadedProfile& loaded, const Patterns& patterns) {
  const auto& functions = loaded.resolution.functions;
  return match_any(patterns, functions.size(), "function",
                   [&](const std::string& pattern) { return match_functions(functions, pattern); });
}

std::vector<bool> modules_named(const Profile& profile, const Patterns& patterns) {
  return match_any(patterns, profile.codes.size(), "module", [&](const std::string& pattern) {
    return match_modules(profile.codes, pattern);
  });
}

// By ThreadId. `identify` gives the id and the name that a thread is matched by.
template <typename Identify>
std::vector<bool> threads_named(const Profile& profile, const Patterns& patterns,
                                std::string_view noun, Identify identify) {
  if (patterns.empty()) {
    return std::vector<bool>(profile.threads.size(), true);
  }

  return match_any(patterns, profile.threads.size(), noun, [&](const std::string& pattern) {
    std::vector<bool> marks;
    for (const Thread& thread : profile.threads) {
      const auto [id, name] = identify(thread);
      marks.push_back(parse_integer<int32_t>(pattern) == id || matches_pattern(pattern, name));
    }
    return marks;
  });
}

std::vector<uint8_t> mark_locations(const LoadedProfile& loaded, const Filter& filter) {
  const Profile& profile = loaded.profile;
  const auto focus_functions = functions_named(loaded, filter.focus_functions);
  const auto drop_functions = functions_named(loaded, filter.drop_functions);
  const auto focus_modules = modules_named(profile, filter.focus_modules);
  const auto drop_modules = modules_named(profile, filter.drop_modules);

  std::vector<uint8_t> marks(profile.locations.size());
  for (LocationId location = 0; location < marks.size(); ++location) {
    const CodeId code = profile.locations[location].code;
    marks[location] = (focus_modules[code] ? focus_module : 0) | (drop_modules[code] ? dropped : 0);

    for (const Frame& frame : loaded.resolution.frames_of(location)) {
      marks[location] |= focus_functions[frame.function] ? focus_function : 0;
      marks[location] |= drop_functions[frame.function] ? dropped : 0;
    }
  }
  return marks;
}

class SampleTest {
 public:
  SampleTest(const LoadedProfile& loaded, const Filter& filter)
      : profile_(loaded.profile), filter_(filter) {
    threads_ = threads_named(profile_, filter.threads, "thread", [](const Thread& thread) {
      return std::pair(thread.tid, thread.name);
    });
    processes_ = threads_named(profile_, filter.processes, "process", [this](const Thread& thread) {
      const Process& process = profile_.processes[thread.process];
      return std::pair(process.pid, process.name);
    });

    check_recorded_fields();
    mark_stacks(loaded);
  }

  bool passes(size_t sample) const {
    const SampleColumns& columns = profile_.samples;
    const ThreadId thread = columns.thread[sample];

    return threads_[thread] && processes_[thread] && is_in_time(columns.time_ns[sample]) &&
           is_on_cpu(columns.cpu[sample]) &&
           (stack_marks_.empty() || stack_marks_[columns.stack[sample]] == wanted_marks_);
  }

 private:
  void check_recorded_fields() {
    const std::string& file = profile_.metadata.file_name;

    if (filter_.time) {
      const auto [first, last] = profile_.time_span();
      first_time_ns_ = first;
      if (last == 0) {
        throw Error("{}: its samples have no times. Record with `perf record -T`.", file);
      }
    }
    if (!filter_.cpus.empty()) {
      require_cpus(profile_);
    }
  }

  void mark_stacks(const LoadedProfile& loaded) {
    wanted_marks_ = (filter_.focus_functions.empty() ? 0 : focus_function) |
                    (filter_.focus_modules.empty() ? 0 : focus_module);
    if (wanted_marks_ == 0 && filter_.drop_functions.empty() && filter_.drop_modules.empty()) {
      return;
    }

    const std::vector<uint8_t> location_marks = mark_locations(loaded, filter_);
    const StackTree& stacks = profile_.stacks;

    stack_marks_.resize(stacks.size());
    for (StackId stack = stack_end_count; stack < stacks.size(); ++stack) {
      stack_marks_[stack] = stack_marks_[stacks.parent(stack)] | location_marks[stacks.key(stack)];
    }
  }

  bool is_in_time(uint64_t time_ns) const {
    const uint64_t elapsed = time_ns - first_time_ns_;
    return !filter_.time || (elapsed >= filter_.time->start_ns && elapsed < filter_.time->end_ns);
  }

  bool is_on_cpu(int32_t cpu) const {
    const auto holds_cpu = [cpu](CpuRange range) {
      return cpu >= range.first && cpu <= range.last;
    };
    return filter_.cpus.empty() || std::ranges::any_of(filter_.cpus, holds_cpu);
  }

  const Profile& profile_;
  const Filter& filter_;
  std::vector<bool> threads_;
  std::vector<bool> processes_;
  std::vector<uint8_t> stack_marks_;
  uint8_t wanted_marks_ = 0;
  uint64_t first_time_ns_ = 0;
};

}  // namespace

void require_cpus(const Profile& profile) {
  if (std::ranges::none_of(profile.samples.cpu, [](int32_t cpu) { return cpu >= 0; })) {
    throw Error(
        "{}: its samples do not say which CPU they ran on. Record with `perf record --sample-cpu`.",
        profile.metadata.file_name);
  }
}

Selection::Selection(const LoadedProfile& loaded, std::vector<Measure> measures,
                     const Filter& filter)
    : loaded_(loaded),
      measures_(std::move(measures)),
      measure_of_event_(loaded.profile.events.size(), no_measure),
      folded_(functions_named(loaded, filter.fold_functions)),
      shows_inlines_(filter.shows_inlines) {
  for (size_t index = 0; index < measures_.size(); ++index) {
    for (const EventId event : measures_[index].events) {
      measure_of_event_[event] = index;
    }
  }

  const SampleColumns& columns = loaded.profile.samples;
  const SampleTest test(loaded, filter);
  for (size_t sample = 0; sample < columns.size(); ++sample) {
    const uint32_t measure = measure_of_event_[columns.event[sample]];

    if (measure != no_measure && test.passes(sample)) {
      samples_.push_back(sample);
      measures_[measure].total += {columns.count(sample), columns.weight[sample]};
    }
  }
}

uint64_t Selection::sample_count() const {
  uint64_t count = 0;
  for (const Measure& measure : measures_) {
    count += measure.total.samples;
  }
  return count;
}

}  // namespace hotlens
