// Spreads the chunks, and the stacks of a large chunk, over the workers.
#pragma once

#include "sources/jfr/findings.h"
#include "sources/jfr/sample_merger.h"
#include "sources/jfr/stack_merger.h"

namespace hotlens::jfr {

// Merges in file order, so the result is the same with any number of workers.
std::vector<MergedChunk> read_chunks(std::span<const ChunkSource> sources, bool keeps_ticks,
                                     const LoadContext& context, StackMerger& stacks,
                                     Findings& findings);

}  // namespace hotlens::jfr
