// Adds finished batches to the profile. They come in order, whichever worker built them.
#pragma once

#include "model/stack_interner.h"
#include "sources/perf_data/sample_batch.h"

namespace hotlens::perf_data {

class SampleMerger {
 public:
  SampleMerger(const EventTable& events, Profile& profile)
      : events_(events), profile_(profile), interner_(profile.stacks) {}

  void merge(const SampleBatch& batch);

 private:
  struct Counter {
    uint64_t id;
    ThreadId thread;

    size_t hash() const { return mix_bits(id + (uint64_t{thread} << 32)); }
    friend bool operator==(const Counter& left, const Counter& right) = default;
  };

  void add_counter_samples(const SampleBatch::Entry& entry, Sample sample);

  const EventTable& events_;
  Profile& profile_;
  StackInterner interner_;
  HashMap<Counter, uint64_t> last_values_;
};

}  // namespace hotlens::perf_data
