// A profile seen through a filter: the input of every query.
#pragma once

#include <memory>
#include <vector>

#include "analysis/event_choice.h"
#include "analysis/row_shares.h"
#include "analysis/sample_test.h"
#include "sources/loaded_profile.h"

namespace hotlens {

class Selection {
 public:
  // Throws if the filter asks for something that the recording does not hold. Passes over
  // millions of samples may use several threads.
  Selection(const LoadedProfile& loaded, std::vector<Measure> measures, const Filter& filter,
            unsigned threads = 1);

  // For a filter that differs from this one's only in what it asks of stacks and frames. That
  // takes no pass over the samples.
  Selection refiltered(const Filter& filter) const;

  // For a filter that drops threads besides. If those have few samples, it only takes them off.
  Selection without_threads(const Filter& filter) const;

  const LoadedProfile& loaded() const { return *loaded_; }
  const Profile& profile() const { return loaded_->profile; }
  const Resolution& resolution() const { return loaded_->resolution; }
  const std::vector<Measure>& measures() const { return measures_; }
  bool shows_inlines() const { return shows_inlines_; }
  bool collapses_recursion() const { return collapses_recursion_; }

  uint64_t sample_count() const;

  unsigned threads() const { return threads_; }

  // For a pass in which a branch on each sample would cost more than the work. No sample outside
  // the rows passes, and inside them the second leaves its event aside.
  RowRange rows() const { return {samples_->test.first_row(), samples_->test.end_row()}; }
  bool passes_filters(size_t sample) const {
    const bool passes_test = samples_->test.passes(sample);
    return static_cast<int>(passes_test) &
           static_cast<int>(keeps_stack(profile().samples.stack[sample]));
  }

  // Calls visit(sample index, measure index, cost) for each sample that passes, in time order.
  template <typename Visit>
  void for_each_sample(Visit visit) const {
    const SampleColumns& columns = profile().samples;
    const SampleTest& test = samples_->test;

    for (size_t sample = test.first_row(); sample < test.end_row(); ++sample) {
      const uint32_t measure = samples_->measure_of_event[columns.event[sample]];

      if (measure != no_measure && test.passes(sample) && keeps_stack(columns.stack[sample])) {
        visit(sample, measure, Cost{columns.count(sample), columns.weight[sample]});
      }
    }
  }

  // Calls visit(stack, measure index, cost) with the sum of each stack's samples that pass.
  template <typename Visit>
  void for_each_stack(Visit visit) const {
    for (const StackCost& entry : samples_->sums) {
      if (keeps_stack(entry.stack)) {
        visit(entry.stack, entry.measure, entry.cost);
      }
    }
  }

  // The frames of a location, from the outside in, without the inlined ones if those are off.
  std::span<const Frame> frames_of(LocationId location) const {
    const std::span<const Frame> frames = resolution().frames_of(location);
    return shows_inlines_ ? frames : frames.first(1);
  }

  bool is_folded(FunctionId function) const { return folded_[function]; }

 private:
  static constexpr uint32_t no_measure = UINT32_MAX;

  struct StackCost {
    StackId stack = 0;
    uint32_t measure = 0;
    Cost cost;
  };

  // What passes before stacks are looked at.
  struct Samples {
    SampleTest test;
    std::vector<uint32_t> measure_of_event;
    std::vector<StackCost> sums;
  };

  bool keeps_stack(StackId stack) const { return kept_stacks_.empty() || kept_stacks_[stack] != 0; }

  std::vector<StackCost> sum_in_table() const;
  std::vector<StackCost> sum_in_lists() const;
  std::optional<std::vector<uint32_t>> find_few_rows(std::span<const ThreadId> threads) const;
  std::vector<StackCost> sum_without(std::span<const uint32_t> dropped_rows) const;
  void filter_stacks(const Filter& filter);

  const LoadedProfile* loaded_;
  std::vector<Measure> measures_;
  unsigned threads_;
  std::shared_ptr<const Samples> samples_;

  std::vector<uint8_t> kept_stacks_;  // Empty if all are.
  std::vector<bool> folded_;
  bool shows_inlines_ = true;
  bool collapses_recursion_ = false;
};

}  // namespace hotlens
