// A run of samples that one worker turns into stacks.
#pragma once

#include <vector>

#include "sources/perf_data/record_queue.h"
#include "sources/perf_data/stack_builder.h"

namespace hotlens::perf_data {

// `perf record --off-cpu` ends with sums of waits, and gives them times from here on.
constexpr uint64_t first_made_up_time = UINT64_MAX << 32;

struct SampleBatch {
  // See user_chains.h for the last two.
  enum class Kind : uint8_t { sample, deferred_chain, raw_wait };

  struct Entry {
    RawRecord record;
    const PerfEvent* event = nullptr;
    ThreadId thread = 0;
    uint32_t spaces = 0;  // Its index in `spaces`.
    Kind kind = Kind::sample;

    // Filled by the worker.
    uint64_t time_ns = 0;
    uint64_t period = 0;
    std::optional<uint64_t> cookie;  // Of a deferred chain, or a sample that waits for one.
    int32_t cpu = -1;
    uint32_t frames_end = 0;
    StackEnd end = StackEnd::complete;
  };

  std::vector<Entry> entries;
  std::vector<AddressSpaces> spaces;
  std::vector<LocationId> frames;  // Of all stacks, each from its root to its leaf.
  uint64_t size_in_bytes = 0;
  uint64_t last_order = 0;

  static bool takes(uint32_t type) {
    return type == PERF_RECORD_SAMPLE || type == perf::record_deferred_call_chain;
  }

  void add(const QueuedRecord& sample, Kind kind, Machine& machine, const AddressSpace& generated);
  void build_stacks(StackBuilder& builder);
  void clear();
};

}  // namespace hotlens::perf_data
