// The stacks of one thread in the order of time.
#pragma once

#include "analysis/call_tree.h"
#include "analysis/timeline.h"

namespace hotlens {

// A frame that stays on the stack from one bin to another.
struct ChartBox {
  Key key = 0;
  FrameKind kind = FrameKind::unknown;
  uint32_t depth = 0;
  uint32_t first_bin = 0;
  uint32_t end_bin = 0;
};

// Each bin shows one sample of the first measure: the one nearest to its middle. `tree` is that of
// the selection, made from CallPaths. Deeper frames than `most_depth` are left out.
std::vector<ChartBox> chart_thread(const Selection& selection, const CallTree& tree,
                                   ThreadId thread, TimeBins bins, uint32_t most_depth);

}  // namespace hotlens
