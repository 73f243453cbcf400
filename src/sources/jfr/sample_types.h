// The event types that are samples: what each measures, and where its weight is.
#pragma once

#include <optional>

#include "sources/jfr/chunk_facts.h"

namespace hotlens::jfr {

// Where a process has two ways of measuring one thing, the lower rank is the better.
enum class Rank : uint8_t { profiler, jdk_exact, jdk_sampled };

// The samples of a chunk that belong to one event.
struct Series {
  Event event;
  Rank rank = Rank::profiler;
  uint64_t period = 0;  // Stands in for a size that the type lacks, and is the least of one it has.
  bool is_period_assumed = false;
  bool is_snapshot = false;      // Each chunk lists all live objects again.
  uint64_t untested_bytes = 0;   // Left out of that list, since no collection has seen them.
  bool repeats_records = false;  // They are those of another series, in another unit.
};

// What, beside its type, decides the series of a sample.
enum class Split : uint8_t { none, by_state, by_parked_class };

struct SampleType {
  std::string_view source;
  std::string_view name;
  std::string_view part;
  Unit unit = Unit::nanoseconds;

  // The fields of a sample's size (in ticks for a time), of what that is to be multiplied by, and
  // of the number of samples that the record stands for.
  std::string_view size_field;
  std::string_view scale_field;
  std::string_view count_field;

  Split split = Split::none;
  Rank rank_in_jdk = Rank::jdk_exact;
};

std::span<const SampleType> sample_types();

// `detail` is the name of the thread's state or of the parked class, as the type's split has it.
// `has_default_state` is true if the chunk declares STATE_DEFAULT.
Series describe_series(const SampleType& type, std::string_view detail, const ChunkFacts& facts,
                       bool has_default_state);

}  // namespace hotlens::jfr
