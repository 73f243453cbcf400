// The selected samples thread by thread, for formats that have a track for each.
#pragma once

#include "analysis/selection.h"

namespace hotlens {

struct ThreadSamples {
  ThreadId thread = 0;
  Cost total;
  std::vector<uint32_t> rows;  // In time order.
};

// Of one measure. The busiest thread comes first.
std::vector<ThreadSamples> samples_by_thread(const Selection& selection, size_t measure);

}  // namespace hotlens
