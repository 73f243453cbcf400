// Adds finished batches to the profile. They come in order, whichever worker built them.
#pragma once

#include "model/stack_interner.h"
#include "sources/perf_data/deferred_stacks.h"
#include "sources/perf_data/sample_batch.h"
#include "sources/perf_data/wait_tracker.h"

namespace hotlens::perf_data {

class SampleMerger {
 public:
  SampleMerger(const EventTable& events, const WaitTracker& waits, Profile& profile)
      : events_(events),
        waits_(waits),
        profile_(profile),
        interner_(profile.stacks),
        deferred_(profile.stacks) {}

  void merge(const SampleBatch& batch);

  // Call it before the samples change their order.
  void join_deferred_chains();

  // Of the samples that were taken as a thread left its CPU, in order.
  std::span<const StackId> switch_stacks() const { return switch_stacks_; }

 private:
  struct Counter {
    uint64_t id;
    int32_t tid;

    size_t hash() const { return mix_bits(id + (static_cast<uint64_t>(tid) << 32)); }
    friend bool operator==(const Counter& left, const Counter& right) = default;
  };

  void add_samples(const SampleBatch::Entry& entry, StackId stack);
  void add_counter_samples(const SampleBatch::Entry& entry, Sample sample);

  const EventTable& events_;
  const WaitTracker& waits_;
  Profile& profile_;
  std::vector<StackId> switch_stacks_;
  StackInterner interner_;
  HashMap<Counter, uint64_t> last_values_;

  DeferredStacks deferred_;
  std::vector<DeferredStacks::Gap> gaps_in_samples_;
  std::vector<DeferredStacks::Gap> gaps_at_switches_;
};

}  // namespace hotlens::perf_data
