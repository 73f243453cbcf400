// The cost of each row in one run, and how that cost is spread over the run.
#pragma once

#include <vector>

#include "analysis/diff/matching.h"

namespace hotlens::diff {

struct Tally {
  uint64_t samples = 0;
  double weight = 0;
  double squared_weights = 0;   // The variance of `weight`, were the samples independent.
  double interrupt_weight = 0;  // The part of `weight` that was spent serving interrupts.

  Tally& operator+=(const Tally& other) {
    samples += other.samples;
    weight += other.weight;
    squared_weights += other.squared_weights;
    interrupt_weight += other.interrupt_weight;
    return *this;
  }
};

// A run is cut, in time order, into slices of about equally many samples.
struct Series {
  struct Point {
    uint32_t slice = 0;
    float weight = 0;
  };

  Tally sum;
  std::vector<Point> points;  // Only for the slices that have samples.

  void add(uint32_t slice, const Tally& tally);
};

struct RunCosts {
  Series whole;  // It has one point if the samples have no times.
  std::vector<Series> self;
  std::vector<Series> total;

  Series sum_self(std::span<const uint32_t> rows) const;
  Series whole_without(const Series& part) const;
};

// If `counts_samples`, every sample weighs one. Throws if the run has no samples.
RunCosts gather_costs(const Run& run, const RunRows& rows, size_t row_count, bool counts_samples,
                      bool wants_totals);

}  // namespace hotlens::diff
