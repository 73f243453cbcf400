// Call trees as rows, each followed by its children with the costliest first.
#pragma once

#include "analysis/call_tree.h"
#include "analysis/cost_table.h"

namespace hotlens {

// Rows whose share is below `least_share` for every measure are left out, with all below them.

// From the entries of the threads to the leaves.
CostTable top_down_table(const CallTree& tree, std::span<const Measure> measures,
                         double least_share);

// From the leaves to their callers. A row's total is the part of its leaf's self cost that came
// along that path.
CostTable bottom_up_table(const CallTree& tree, std::span<const Measure> measures,
                          double least_share);

}  // namespace hotlens
