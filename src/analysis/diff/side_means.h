// The mean of a value on each side, from one value for each run.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "analysis/diff/run.h"

namespace hotlens::diff {

constexpr double squared(double value) {
  return value * value;
}

struct SideMeans {
  double before = 0;
  double after = 0;
  double variance = 0;  // Of the change, as the spread of the runs shows it. Zero without repeats.

  double change() const { return after - before; }
};

class RunSides {
 public:
  explicit RunSides(std::span<const Run> runs);

  size_t size() const { return sides_.size(); }
  Side side(size_t run) const { return sides_[run]; }
  size_t count(Side side) const { return counts_[static_cast<int>(side)]; }
  size_t fewest() const { return std::min(counts_[0], counts_[1]); }
  size_t degrees_of_freedom() const { return size() - 2; }

  // The factor with which a run's value enters the change.
  double factor(size_t run) const {
    return (side(run) == Side::after ? 1.0 : -1.0) / static_cast<double>(count(side(run)));
  }

  SideMeans means(std::span<const double> values) const;

 private:
  std::vector<Side> sides_;
  size_t counts_[2] = {};
};

}  // namespace hotlens::diff
