#include "sources/jfr/outer_pids.h"

#include <algorithm>
#include <map>
#include <set>

#include "sources/jfr/chunk_finder.h"
#include "sources/jfr/side_recordings.h"

namespace hotlens::jfr {
namespace {

constexpr uint64_t longest_start_up_ns = 10'000'000'000;

// The time of each process's first sample in libjvm, by pid.
std::map<int32_t, uint64_t> find_jvm_starts(const Profile& perf) {
  std::vector<bool> is_jvm;
  for (const Code& code : perf.codes) {
    is_jvm.push_back(code.name() == "libjvm.so");
  }

  std::map<int32_t, uint64_t> starts;
  for (size_t row = 0; row < perf.samples.size(); ++row) {
    const Sample sample = perf.samples.at(row);
    if (!perf.stacks.is_root(sample.stack) &&
        is_jvm[perf.locations[perf.stacks.key(sample.stack)].code]) {
      starts.try_emplace(perf.processes[perf.threads[sample.thread].process].pid, sample.time_ns);
    }
  }
  return starts;
}

std::optional<int32_t> take_nearest(std::map<int32_t, uint64_t>& starts, uint64_t time_ns) {
  const auto distance = [time_ns](const auto& start) {
    return std::max(start.second, time_ns) - std::min(start.second, time_ns);
  };

  const auto nearest = std::ranges::min_element(starts, {}, distance);
  if (nearest == starts.end() || distance(*nearest) > longest_start_up_ns) {
    return std::nullopt;
  }
  return starts.extract(nearest).key();
}

}  // namespace

void find_outer_pids(const Profile& perf, std::span<NamedBytes> files) {
  std::map<int32_t, uint64_t> starts = find_jvm_starts(perf);
  std::vector<NamedBytes*> unmatched;

  std::set<int32_t> matched;
  for (NamedBytes& file : files) {
    if (const int32_t pid = pid_in_name(file.name).value_or(-1); starts.contains(pid)) {
      matched.insert(pid);
    } else {
      unmatched.push_back(&file);
    }
  }
  std::erase_if(starts, [&](const auto& start) { return matched.contains(start.first); });

  for (NamedBytes* file : unmatched) {
    if (const FileLayout layout = find_chunks(file->bytes); !layout.chunks.empty()) {
      file->outer_pid = take_nearest(starts, layout.chunks.front().clock.start_ticks);
    }
  }
}

}  // namespace hotlens::jfr
