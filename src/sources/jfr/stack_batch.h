// Decodes some stacks of a chunk into a form that no longer needs the chunk.
#pragma once

#include <span>

#include "sources/jfr/methods.h"

namespace hotlens::jfr {

// Every number here is an index into another list here, so workers share nothing.
struct StackBatch {
  struct Stack {
    StackEnd end = StackEnd::complete;
    uint32_t size = 0;
    bool is_cut_off = false;  // It, or one of its methods, was in the lost end of the chunk.
  };

  std::vector<Method> methods;
  std::vector<RecordedFrame> frames;  // Their functions are methods.
  PrefixTree chains{1};  // Of frames: one that the JVM had, then those inlined into it.

  std::vector<Stack> stacks;
  std::vector<PrefixTree::Node> stack_chains;  // For one stack after the other, from its root.
};

// `positions` are those of ChunkSamples.
StackBatch read_stacks(const Chunk& chunk, JvmRecorder producer,
                       std::span<const uint64_t> positions);

}  // namespace hotlens::jfr
