#include "analysis/sample_test.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/name_match.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens {
namespace {

using Patterns = std::vector<std::string>;

// By ThreadId. `identify` gives the id and the name that a thread is matched by.
template <typename Identify>
std::vector<bool> threads_named(const Profile& profile, const Patterns& patterns,
                                std::string_view noun, Identify identify) {
  if (patterns.empty()) {
    return std::vector<bool>(profile.threads.size(), true);
  }

  return match_any(patterns, noun, [&](const std::string& pattern) {
    std::vector<bool> marks;
    for (const Thread& thread : profile.threads) {
      const auto [id, name] = identify(thread);
      marks.push_back(parse_integer<int32_t>(pattern) == id || matches_pattern(pattern, name));
    }
    return marks;
  });
}

std::vector<uint8_t> choose_threads(const Profile& profile, const Filter& filter) {
  const auto by_thread = threads_named(profile, filter.threads, "thread", [](const Thread& thread) {
    return std::pair(thread.tid, thread.name);
  });
  const auto by_process =
      threads_named(profile, filter.processes, "process", [&](const Thread& thread) {
        const Process& process = profile.processes[thread.process];
        return std::pair(process.pid, process.name);
      });

  std::vector<uint8_t> kept(profile.threads.size());
  for (ThreadId thread = 0; thread < kept.size(); ++thread) {
    kept[thread] = by_thread[thread] && by_process[thread] ? 1 : 0;
  }
  for (const ThreadId thread : filter.dropped_threads) {
    kept[thread] = 0;
  }
  return kept;
}

std::map<std::string, Patterns> patterns_by_key(const Profile& profile, const Patterns& pairs) {
  std::map<std::string, Patterns> by_key;

  for (const std::string& pair : pairs) {
    const size_t equals = pair.find('=');
    const std::string key = pair.substr(0, equals);

    require_label(profile, key);
    by_key[key].push_back(equals != std::string::npos ? pair.substr(equals + 1) : "*");
  }
  return by_key;
}

// Clears the sets that have a matching value, or those that have none.
void clear_sets(const LabelTable& labels, const std::map<std::string, Patterns>& by_key,
                bool clears_matches, std::vector<uint8_t>& sets) {
  for (const auto& [key, patterns] : by_key) {
    const std::vector<LabelId> label_of_set = labels.find_in_each_set(key);

    for (LabelSetId set = 0; set < sets.size(); ++set) {
      const auto fits = [&](const std::string& pattern) {
        return matches_pattern(pattern, labels[label_of_set[set]].value);
      };
      const bool matches = label_of_set[set] != absent_label && std::ranges::any_of(patterns, fits);
      sets[set] &= matches != clears_matches ? 1 : 0;
    }
  }
}

// By LabelSetId. Empty if all pass.
std::vector<uint8_t> choose_label_sets(const Profile& profile, const Filter& filter) {
  if (filter.labels.empty() && filter.drop_labels.empty() && filter.required_labels.empty()) {
    return {};
  }

  std::vector<uint8_t> sets(profile.labels.set_count(), 1);
  clear_sets(profile.labels, patterns_by_key(profile, filter.labels), false, sets);
  clear_sets(profile.labels, patterns_by_key(profile, filter.drop_labels), true, sets);
  for (const std::string& pair : filter.required_labels) {
    clear_sets(profile.labels, patterns_by_key(profile, {pair}), false, sets);
  }
  return sets;
}

}  // namespace

SampleTest::SampleTest(const Profile& profile, const Filter& filter)
    : columns_(profile.samples),
      end_row_(profile.samples.size()),
      threads_(choose_threads(profile, filter)),
      cpus_(filter.cpus),
      label_sets_(choose_label_sets(profile, filter)) {
  if (filter.time) {
    choose_rows(profile, *filter.time);
  }
  if (!cpus_.empty()) {
    require_cpus(profile);
  }
  tests_more_ = time_ || !cpus_.empty() || !label_sets_.empty();
}

void SampleTest::choose_rows(const Profile& profile, TimeRange range) {
  if (columns_.last_time_ns == 0) {
    throw Error("{}: its samples have no times. Record with `perf record -T`.",
                profile.metadata.file_name);
  }
  if (!columns_.is_in_time_order) {
    time_ = range;
    return;
  }

  const auto row_at = [this](uint64_t elapsed_ns) {
    const auto is_before = [&](uint64_t time_ns) {
      return time_ns - columns_.first_time_ns < elapsed_ns;
    };
    return std::ranges::partition_point(columns_.time_ns, is_before) - columns_.time_ns.begin();
  };
  first_row_ = row_at(range.start_ns);
  end_row_ = row_at(range.end_ns);
}

bool SampleTest::passes_the_rest(size_t sample) const {
  if (time_) {
    const uint64_t elapsed_ns = columns_.time_ns[sample] - columns_.first_time_ns;
    if (elapsed_ns < time_->start_ns || elapsed_ns >= time_->end_ns) {
      return false;
    }
  }

  const auto holds_cpu = [&](CpuRange range) {
    return columns_.cpu[sample] >= range.first && columns_.cpu[sample] <= range.last;
  };
  return (cpus_.empty() || std::ranges::any_of(cpus_, holds_cpu)) &&
         (label_sets_.empty() || label_sets_[columns_.labels(sample)] != 0);
}

void require_cpus(const Profile& profile) {
  if (std::ranges::none_of(profile.samples.cpu, [](int32_t cpu) { return cpu >= 0; })) {
    throw Error(
        "{}: its samples do not say which CPU they ran on. Record with `perf record --sample-cpu`.",
        profile.metadata.file_name);
  }
}

void require_label(const Profile& profile, std::string_view key) {
  const std::vector<std::string> keys = profile.labels.keys();

  if (keys.empty()) {
    throw Error("{}: its samples have no labels", profile.metadata.file_name);
  }
  if (!std::ranges::binary_search(keys, key)) {
    throw Error("{}: no label is called {}. It has {}.", profile.metadata.file_name, key,
                fmt::join(keys, ", "));
  }
}

}  // namespace hotlens
