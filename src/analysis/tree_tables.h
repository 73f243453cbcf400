// Call trees as rows, each followed by its children with the costliest first.
#pragma once

#include "analysis/branches.h"
#include "analysis/cost_table.h"

namespace hotlens {

// Rows whose share is below `least_share` for every measure are left out, with all below them.
// Bottom-up, a row's total is the part of its leaf's self cost that came along that path.
CostTable tree_table(const CallTree& tree, Direction direction, std::span<const Measure> measures,
                     double least_share);

}  // namespace hotlens
