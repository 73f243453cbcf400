// Decodes some stacks of a chunk into a form that no longer needs the chunk.
#pragma once

#include <span>

#include "sources/jfr/method_table.h"

namespace hotlens::jfr {

// Every number here is an index into another list here, so workers share nothing.
struct StackBatch {
  struct Stack {
    StackEnd end = StackEnd::complete;
    uint32_t size = 0;
    bool is_cut_off = false;  // It, or one of its methods, was in the lost end of the chunk.
  };

  // A frame that the JVM had, or one that is inlined into another chain.
  struct Chain {
    uint32_t outer = 0;  // The first chain stands for none.
    uint32_t frame = 0;
  };

  std::vector<const Method*> methods;
  std::vector<RecordedFrame> frames;  // Their functions are methods.
  std::vector<Chain> chains{1};

  std::vector<Stack> stacks;
  std::vector<uint32_t> stack_chains;  // For one stack after the other, from its root.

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
                       std::span<const uint64_t> positions, MethodTable& methods);

}  // namespace hotlens::jfr
