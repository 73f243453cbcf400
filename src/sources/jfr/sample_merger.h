// Adds the samples of all chunks to a profile, with their processes, threads and events.
#pragma once

#include <map>

#include "sources/jfr/chunk_samples.h"

namespace hotlens::jfr {

// What remains of a chunk once its stacks are in the profile.
struct MergedChunk {
  Clock clock;
  int32_t pid = -1;
  ChunkSamples content;  // The stacks of its samples are the profile's.
};

// Which event a series belongs to depends on the other chunks, so this takes all at once.
void merge_samples(std::vector<MergedChunk> chunks, Profile& profile);

}  // namespace hotlens::jfr
