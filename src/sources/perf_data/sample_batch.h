// A run of samples that one worker turns into stacks.
#pragma once

#include <vector>

#include "sources/perf_data/record_queue.h"
#include "sources/perf_data/stack_builder.h"

namespace hotlens::perf_data {

struct SampleBatch {
  struct Entry {
    RawRecord record;
    const PerfEvent* event = nullptr;
    ThreadId thread = 0;
    uint32_t spaces = 0;  // Its index in `spaces`.

    // Filled by the worker.
    uint64_t time_ns = 0;
    uint64_t period = 0;
    int32_t cpu = -1;
    uint32_t frames_end = 0;
    StackEnd end = StackEnd::complete;
  };

  std::vector<Entry> entries;
  std::vector<AddressSpaces> spaces;
  std::vector<LocationId> frames;  // Of all stacks, each from its root to its leaf.
  uint64_t size_in_bytes = 0;
  uint64_t last_order = 0;

  void add(const QueuedRecord& sample, Machine& machine, const AddressSpace& generated);
  void build_stacks(StackBuilder& builder);
  void clear();
};

}  // namespace hotlens::perf_data
