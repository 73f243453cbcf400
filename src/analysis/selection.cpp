#include "analysis/selection.h"

#include "analysis/stack_rules.h"

namespace hotlens {
namespace {

constexpr size_t prefetch_distance = 48;

// To take off more than one sample in so many is slower than to sum the others.
constexpr size_t rows_per_dropped_row = 32;

}  // namespace

Selection::Selection(const LoadedProfile& loaded, std::vector<Measure> measures,
                     const Filter& filter, unsigned threads)
    : loaded_(&loaded), measures_(std::move(measures)), threads_(threads) {
  const auto samples = std::make_shared<Samples>(Samples{SampleTest(loaded.profile, filter)});
  samples_ = samples;

  samples->measure_of_event.assign(loaded.profile.events.size(), no_measure);
  for (size_t index = 0; index < measures_.size(); ++index) {
    for (const EventId event : measures_[index].events) {
      samples->measure_of_event[event] = index;
    }
  }

  if (!measures_.empty()) {
    const bool is_dense =
        measures_.size() * profile().stacks.size() <= profile().samples.size() / 2;
    samples->sums = is_dense ? sum_in_table() : sum_in_lists();
  }
  filter_stacks(filter);
}

Selection Selection::refiltered(const Filter& filter) const {
  Selection other = *this;
  other.filter_stacks(filter);
  return other;
}

Selection Selection::without_threads(const Filter& filter) const {
  const auto dropped_rows = find_few_rows(filter.dropped_threads);
  if (!dropped_rows) {
    return {*loaded_, measures_, filter, threads_};
  }

  Selection other = *this;
  other.samples_ = std::make_shared<const Samples>(Samples{
      SampleTest(profile(), filter), samples_->measure_of_event, sum_without(*dropped_rows)});
  other.filter_stacks(filter);
  return other;
}

// The rows of these threads, or nothing if they are many.
std::optional<std::vector<uint32_t>> Selection::find_few_rows(
    std::span<const ThreadId> threads) const {
  std::vector<uint8_t> is_sought(profile().threads.size());
  for (const ThreadId thread : threads) {
    is_sought[thread] = 1;
  }

  const std::span<const ThreadId> thread_of_row = profile().samples.thread;
  const auto [first, end] = rows();
  std::vector<uint32_t> found;

  for (size_t row = first; row < end; ++row) {
    if (is_sought[thread_of_row[row]] != 0) [[unlikely]] {
      if (found.size() > (end - first) / rows_per_dropped_row) {
        return std::nullopt;
      }
      found.push_back(row);
    }
  }
  return found;
}

std::vector<Selection::StackCost> Selection::sum_without(
    std::span<const uint32_t> dropped_rows) const {
  const SampleColumns& columns = profile().samples;
  HashMap<uint64_t, Cost> dropped;

  for (const uint32_t row : dropped_rows) {
    if (samples_->test.passes(row)) {
      const uint32_t measure = samples_->measure_of_event[columns.event[row]];
      dropped[pair_key(measure, columns.stack[row])] += {columns.count(row), columns.weight[row]};
    }
  }

  std::vector<StackCost> sums;
  sums.reserve(samples_->sums.size());
  for (StackCost sum : samples_->sums) {
    if (const auto found = dropped.find(pair_key(sum.measure, sum.stack)); found != dropped.end()) {
      sum.cost.samples -= found->second.samples;
      sum.cost.weight -= found->second.weight;
    }
    if (sum.cost.samples != 0 || sum.cost.weight != 0) {
      sums.push_back(sum);
    }
  }
  return sums;
}

// No load waits for another and nothing branches, which makes this much faster than the lists.
std::vector<Selection::StackCost> Selection::sum_in_table() const {
  const SampleColumns& columns = profile().samples;
  const size_t stacks = profile().stacks.size();

  // The samples that do not pass go to the first cell.
  const auto add = [&](RowRange share, Cost* sums) {
    for (size_t sample = share.first; sample < share.end; ++sample) {
      const size_t measure = samples_->measure_of_event[columns.event[sample]];
      const size_t mask = -(size_t{samples_->test.passes(sample)} & size_t{measure != no_measure});
      const size_t cell = (measure * stacks + columns.stack[sample] + 1) & mask;

      // The table is larger than the CPU's cache, and a later sample likely has the same measure.
      const StackId later = columns.stack[std::min(sample + prefetch_distance, share.end - 1)];
      __builtin_prefetch(sums + ((measure * stacks + later + 1) & mask), 1);

      sums[cell] += {columns.count(sample), columns.weight[sample]};
    }
  };
  const std::vector<Cost> table =
      sum_in_shares<Cost>(rows(), threads_, measures_.size() * stacks + 1, add);

  std::vector<StackCost> sums;
  for (uint32_t measure = 0; measure < measures_.size(); ++measure) {
    for (StackId stack = 0; stack < stacks; ++stack) {
      if (const Cost cost = table[measure * stacks + stack + 1];
          cost.samples != 0 || cost.weight != 0) {
        sums.push_back({stack, measure, cost});
      }
    }
  }
  return sums;
}

// The sums of one stack are a linked list, for where a table by stack and event would be huge.
std::vector<Selection::StackCost> Selection::sum_in_lists() const {
  constexpr uint32_t none = UINT32_MAX;
  const std::vector<StackId>& stack_of_sample = profile().samples.stack;

  std::vector<StackCost> sums;
  std::vector<uint32_t> first_sums(profile().stacks.size(), none);
  std::vector<uint32_t> next_sums;

  for_each_sample([&](size_t sample, uint32_t measure, Cost cost) {
    const StackId stack = stack_of_sample[sample];
    uint32_t index = first_sums[stack];
    while (index != none && sums[index].measure != measure) {
      index = next_sums[index];
    }

    if (index != none) {
      sums[index].cost += cost;
    } else {
      next_sums.push_back(std::exchange(first_sums[stack], sums.size()));
      sums.push_back({stack, measure, cost});
    }
  });
  return sums;
}

void Selection::filter_stacks(const Filter& filter) {
  const std::vector<StackRule> rules = rules_of(*loaded_, filter);
  kept_stacks_ = find_kept_stacks(*loaded_, rules);
  folded_ = find_folded_functions(resolution(), rules);
  shows_inlines_ = filter.shows_inlines;
  collapses_recursion_ = filter.collapses_recursion;

  for (Measure& measure : measures_) {
    measure.total = {};
  }
  for_each_stack([this](StackId, size_t measure, Cost cost) { measures_[measure].total += cost; });
}

uint64_t Selection::sample_count() const {
  uint64_t count = 0;
  for (const Measure& measure : measures_) {
    count += measure.total.samples;
  }
  return count;
}

}  // namespace hotlens
