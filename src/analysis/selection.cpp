#include "analysis/selection.h"

#include "analysis/stack_rules.h"

namespace hotlens {
namespace {

constexpr size_t prefetch_distance = 48;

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
