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

  // If the agent has captured generated code: beside each of those, a place from one, or zero.
  std::vector<BlobPlace> places;
  std::vector<uint32_t> stack_places;
};

struct StackOptions {
  JvmRecorder producer = JvmRecorder::none;
  int32_t pid = -1;
  bool reads_machine_code = false;
};

// `positions` are those of ChunkSamples.
StackBatch read_stacks(const Chunk& chunk, const StackOptions& options,
                       std::span<const uint64_t> positions);

}  // namespace hotlens::jfr
