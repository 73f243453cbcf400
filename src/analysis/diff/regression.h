// What counts as a regression, for a build that is to fail on one.
#pragma once

#include <vector>

#include "analysis/diff/comparison.h"

namespace hotlens::diff {

struct Regression {
  const Subject* subject = nullptr;  // Null for the whole.
  bool is_self = false;
  double growth = 0;  // As a part of the whole cost before.
};

// The whole and the rows whose cost grew significantly, and by more than `allowed_growth`. The
// whole comes first, then the self costs, each with the largest first.
std::vector<Regression> find_regressions(const Comparison& comparison, double allowed_growth);

}  // namespace hotlens::diff
