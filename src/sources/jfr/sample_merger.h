// Adds the samples of all chunks to a profile, with their processes, threads and events.
#pragma once

#include <map>

#include "sources/jfr/chunk_samples.h"

namespace hotlens::jfr {

// A host and a pid. In containers, all JVMs may have the same pid.
using ProcessKey = std::pair<std::string, int32_t>;

// What remains of a chunk once its stacks are in the profile.
struct MergedChunk {
  Clock clock;
  int32_t pid = -1;
  ChunkSamples content;  // The stacks of its samples are the profile's.

  // Empty unless several files are read as one.
  std::string_view file;
  std::string host;

  ProcessKey process() const { return {host, pid}; }
};

// Which event a series belongs to depends on the other chunks, so this takes all at once.
void merge_samples(std::vector<MergedChunk> chunks, Profile& profile);

}  // namespace hotlens::jfr
