#include "analysis/diff/side_means.h"

#include <cmath>

namespace hotlens::diff {

RunSides::RunSides(std::span<const Run> runs) {
  for (const Run& run : runs) {
    sides_.push_back(run.side);
    ++counts_[static_cast<int>(run.side)];
  }
}

SideMeans RunSides::means(std::span<const double> values) const {
  SideMeans means;
  for (size_t run = 0; run < size(); ++run) {
    (side(run) == Side::after ? means.after : means.before) += values[run] * std::abs(factor(run));
  }

  for (size_t run = 0; run < size(); ++run) {
    const auto runs = static_cast<double>(count(side(run)));
    const double deviation = values[run] - (side(run) == Side::after ? means.after : means.before);

    // A run that is alone on its side is taken to vary as those of the other side do.
    const double borrowed = fewest() == 1 ? 1 : 0;
    means.variance += runs > 1 ? squared(deviation) / (runs - 1) * (1 / runs + borrowed) : 0;
  }
  return means;
}

}  // namespace hotlens::diff
