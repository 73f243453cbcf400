// Judges a call chain that the kernel or the CPU has recorded. Neither says why it ended, and the
// kernel skips a caller without notice wherever a function keeps no frame pointer.
#pragma once

#include "core/architecture.h"
#include "sources/perf_data/frame_list.h"

namespace hotlens::perf_data {

// These look at the current part of the list, and drop what the chain claims beyond the start of
// the thread. `is_at_limit` says that the chain is as long as its recorder allowed.
StackEnd check_frame_pointer_chain(FrameList& list, Architecture architecture, bool is_at_limit);
StackEnd check_branch_chain(FrameList& list, bool is_at_limit);

}  // namespace hotlens::perf_data
