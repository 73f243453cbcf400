// Writes folded stacks: one line of `root;...;leaf COUNT` for each distinct stack.
#pragma once

#include "analysis/selection.h"
#include "support/output.h"

namespace hotlens {

struct FoldedOptions {
  bool has_full_names = false;
  bool counts_weights = false;  // Rather than samples, for an event where either makes sense.
};

// The selection has one measure. The lines are sorted by the names of their frames.
void write_folded(const Selection& selection, const FoldedOptions& options, Output& output);

}  // namespace hotlens
