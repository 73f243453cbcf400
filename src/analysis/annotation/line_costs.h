// The cost of each source line of an annotated function, in every file that was inlined into it.
#pragma once

#include "analysis/annotation/annotation.h"

namespace hotlens {

struct LineCost {
  uint32_t line = 0;        // Zero for code that the compiler ties to no line.
  std::vector<Cost> self;   // Its own instructions.
  std::vector<Cost> total;  // With what it calls, inlined or not.
};

struct FileCost {
  SourceFileId file = unknown_file;  // Of the listing.
  std::vector<Cost> self;
  std::vector<LineCost> lines;  // Those that have code, in order.
};

// The function's own file comes first, then the others by cost.
std::vector<FileCost> cost_by_line(const Annotation& annotation);

}  // namespace hotlens
