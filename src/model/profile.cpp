#include "model/profile.h"

#include <algorithm>
#include <tuple>

#include "support/error.h"

namespace hotlens {

void put_in_time_order(std::vector<Sample>& samples) {
  if (!std::ranges::is_sorted(samples, {}, &Sample::time_ns)) {
    std::ranges::stable_sort(samples, {}, &Sample::time_ns);
  }
}

Sample SampleColumns::at(size_t row) const {
  return {time_ns[row], weight[row], stack[row], thread[row],
          cpu[row],     event[row],  count(row), labels(row)};
}

void SampleColumns::put_in_time_order() {
  if (is_in_time_order) {
    return;
  }

  std::vector<Sample> rows;
  rows.reserve(size());
  for (size_t row = 0; row < size(); ++row) {
    rows.push_back(at(row));
  }

  *this = {};
  hotlens::put_in_time_order(rows);
  for (const Sample& sample : rows) {
    push_back(sample);
  }
}

void SampleColumns::push_back(const Sample& sample) {
  if (sample.count != 1) {
    counts.resize(size(), 1);
    counts.push_back(sample.count);
  }
  if (sample.labels != no_labels) {
    label_sets.resize(size(), no_labels);
    label_sets.push_back(sample.labels);
  }

  is_in_time_order &= sample.time_ns >= last_time_ns;
  first_time_ns = time_ns.empty() ? sample.time_ns : std::min(first_time_ns, sample.time_ns);
  last_time_ns = std::max(last_time_ns, sample.time_ns);

  time_ns.push_back(sample.time_ns);
  weight.push_back(sample.weight);
  stack.push_back(sample.stack);
  thread.push_back(sample.thread);
  cpu.push_back(sample.cpu);
  event.push_back(sample.event);
}

void Profile::add_sample(const Sample& sample) {
  // Queries keep sample numbers in 32 bits.
  if (samples.size() == UINT32_MAX) {
    throw Error("the recording holds more than {} samples", UINT32_MAX);
  }

  samples.push_back(sample);
  events[sample.event].sample_count += sample.count;
}

void Profile::finish() {
  stacks.freeze();

  // A walk that was done again may have left locations that no stack uses.
  std::vector<bool> is_used(locations.size());
  for (StackId stack = stack_end_count; stack < stacks.size(); ++stack) {
    is_used[stacks.key(stack)] = true;
  }

  std::vector<std::pair<Location, LocationId>> sorted;
  for (LocationId id = 0; id < locations.size(); ++id) {
    if (is_used[id]) {
      sorted.emplace_back(locations[id], id);
    }
  }
  std::ranges::sort(sorted, {}, [](const auto& entry) {
    const Location& location = entry.first;
    return std::tuple(location.code, location.lookup().value, location.role);
  });

  std::vector<LocationId> new_ids(locations.size());
  locations.clear();
  for (const auto& [location, old_id] : sorted) {
    new_ids[old_id] = locations.size();
    locations.push_back(location);
  }
  stacks.renumber_keys(new_ids);
}

bool Profile::has_wall_times() const {
  // No machine has been up for twenty years.
  constexpr uint64_t year_ns = uint64_t{365} * 24 * 3600 * 1'000'000'000;
  return samples.first_time_ns > 20 * year_ns;
}

std::vector<CodeId> Profile::used_codes() const {
  std::vector<CodeId> used;

  for (const Location& location : locations) {
    if (used.empty() || used.back() != location.code) {
      used.push_back(location.code);
    }
  }
  return used;
}

}  // namespace hotlens
