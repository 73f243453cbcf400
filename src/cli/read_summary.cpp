#include "cli/read_summary.h"

#include <algorithm>

#include "analysis/trust.h"
#include "sources/load.h"

namespace hotlens::cli {
namespace {

std::vector<record::Summary::HotFunction> hottest_of(const Selection& selection) {
  const Profile& profile = selection.profile();
  std::vector<uint64_t> weights(profile.locations.size());

  selection.for_each_stack([&](StackId stack, size_t measure, Cost cost) {
    if (measure == 0 && !profile.stacks.is_root(stack)) {
      weights[profile.stacks.key(stack)] += cost.weight;
    }
  });
  return record::hottest_functions(weights, profile.locations, selection.loaded().modules);
}

}  // namespace

void read_summary(const std::string& path, record::Summary& summary) {
  WorkerPool pool(std::min(available_cpus(), 4U));
  Progress progress;
  const LoadedProfile loaded = load_profile(path, {{}, Detail::symbols, pool, progress});
  progress.finish();

  const Selection selection(loaded, choose_measures(loaded.profile, {}), {});
  summary.events.clear();
  for (const Measure& measure : selection.measures()) {
    summary.events.push_back({measure.name, measure.total.samples});
  }
  if (summary.events.empty()) {
    summary.events.push_back({"any event"});
  }

  const Trust trust = assess_trust(selection);
  summary.stack_ends = {trust.samples - trust.incomplete_samples()};
  for (const IncompleteStacks& entry : trust.incomplete) {
    summary.stack_ends[static_cast<size_t>(entry.reason)] = entry.samples;
  }

  const auto [first_ns, last_ns] = loaded.profile.time_span();
  summary.duration_ns = std::max(summary.duration_ns, last_ns - first_ns);
  summary.file_size = file_status(path).value_or(FileStatus()).size;
  summary.lost = trust.lost;
  summary.hottest = hottest_of(selection);

  const std::vector<std::string>& warnings = loaded.profile.diagnostics.warnings;
  summary.warnings.insert(summary.warnings.end(), warnings.begin(), warnings.end());
}

}  // namespace hotlens::cli
