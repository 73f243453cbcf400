// Decodes the samples of one chunk, with their threads.
#pragma once

#include "sources/jfr/chunk_labels.h"
#include "sources/jfr/sample_types.h"

namespace hotlens::jfr {

struct ChunkThread {
  int32_t tid = -1;
  uint64_t java_id = 0;
  std::string name;
};

// A sample's event, thread, stack and labels are indices into the lists here.
struct ChunkSamples {
  std::vector<Series> series;
  std::vector<ChunkThread> threads;
  ChunkLabels labels;
  std::vector<uint64_t> stack_positions;  // In the chunk. Zero for a stack that it lacks.
  std::vector<Sample> samples;            // In time order.
};

// With `keeps_ticks`, times are the chunk's ticks, not nanoseconds since 1970.
ChunkSamples read_samples(const Chunk& chunk, const ChunkFacts& facts, bool keeps_ticks);

}  // namespace hotlens::jfr
