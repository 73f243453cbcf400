// Continues a walk that has run off the copy of the stack with the chain that the kernel found by
// frame pointers. That reaches beyond the copy, and from Go's system stack to the goroutine's.
#pragma once

#include "core/perf/sample_record.h"
#include "core/unwind/registers.h"
#include "sources/perf_data/frame_list.h"

namespace hotlens::perf_data {

struct RecordedChain {
  const perf::Words& words;
  size_t begin = 0;  // Of the user's part.
  size_t end = 0;
  bool is_at_limit = false;
  uint64_t first_record = 0;  // The frame pointer that the kernel started from.
};

// `record` is the frame pointer in the last frame of the list, and `end` why the walk ended there.
// Returns why the stack now ends.
StackEnd splice_chain(FrameList& list, const RecordedChain& chain, const StackMemory& memory,
                      uint64_t record, StackEnd end, Architecture architecture);

}  // namespace hotlens::perf_data
