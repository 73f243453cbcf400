#include "analysis/diff/yardstick.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace hotlens::diff {
namespace {

constexpr size_t fewest_slices = 64;

// These come from repeated runs of unchanged programs on a busy machine; see bench/check-diff.
constexpr double wander_threshold = 1.5;  // Slow waves beyond this times the fast ones are wander.
constexpr double wander_gain = 24;        // Whole runs vary about as much as these waves are high.
constexpr double most_wander = 1;         // As a part of the smaller side's value.
constexpr double least_squared_correlation = 0.25;

// Whether a row that is common in a run misses an eighth of it.
bool is_phase(const Series& series, size_t slice_count) {
  constexpr size_t part_count = 8;
  constexpr uint64_t fewest_samples = 8 * part_count;

  std::array<bool, part_count> is_present = {};
  for (const Series::Point& point : series.points) {
    is_present[point.slice * part_count / slice_count] = true;
  }
  return series.sum.samples >= fewest_samples && std::ranges::count(is_present, false) != 0;
}

// The variance of a sum, from the steps between neighbouring slices. Slow swings do not enter it.
double step_variance(const Series& series, double ratio, std::span<const double> references) {
  auto point = series.points.begin();
  double variance = 0;
  double last = 0;

  for (size_t slice = 0; slice < references.size(); ++slice) {
    const bool has_point = point != series.points.end() && point->slice == slice;
    const double excess = (has_point ? (point++)->weight : 0) - ratio * references[slice];

    variance += slice != 0 ? squared(excess - last) / 2 : 0;
    last = excess;
  }
  return variance;
}

double dot(std::span<const double> left, std::span<const double> right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

}  // namespace

void RowRatio::inherit_wander(const RowRatio& other) {
  if (is_phase || other.wander == 0) {
    return;
  }

  const double together = dot(swings, other.swings);
  const double others = dot(other.swings, other.swings);
  if (together > 0 &&
      squared(together) > least_squared_correlation * dot(swings, swings) * others) {
    wander = std::max(wander, squared(together / others) * other.wander);
  }
}

Yardstick::Yardstick(const RunSides& sides, std::span<const RunCosts> costs, RowSeries references,
                     Kind kind)
    : sides_(sides), kind_(kind) {
  for (size_t run = 0; run < sides.size(); ++run) {
    const Series& whole = costs[run].whole;
    Reference& reference = references_.emplace_back(
        Reference{references[run]->sum, whole.sum.squared_weights / whole.sum.weight});

    const size_t slice_count = whole.points.size();
    if (slice_count < fewest_slices) {
      continue;
    }

    reference.weights.resize(slice_count);
    for (const Series::Point& point : references[run]->points) {
      reference.weights[point.slice] = point.weight;
    }

    for (size_t slice = 0; slice < slice_count; ++slice) {
      const double angle = std::numbers::pi * (slice + 0.5) / slice_count;
      Waves& cosines = reference.cosines.emplace_back();
      for (size_t wave = 0; wave < wave_count; ++wave) {
        cosines[wave] = std::numbers::sqrt2 * std::cos(angle * (wave + 1));
      }
    }
    reference.waves = waves_of(*references[run], reference);
  }
}

RowRatio Yardstick::measure(RowSeries row) const {
  std::vector<double> values;
  double interrupts = 0;

  for (size_t run = 0; run < row.size(); ++run) {
    values.push_back(row[run]->sum.weight / references_[run].sum.weight);
    interrupts += sides_.factor(run) * row[run]->sum.interrupt_weight / references_[run].sum.weight;
  }

  RowRatio ratio = {sides_.means(values), independent_variance(row)};
  ratio.interrupts = std::abs(interrupts);
  add_variation_in_time(row, ratio);
  return ratio;
}

// Were the slices independent, each amplitude would have the variance of the series' sum.
Yardstick::Waves Yardstick::waves_of(const Series& series, const Reference& reference) {
  Waves waves = {};

  for (const Series::Point& point : series.points) {
    for (size_t wave = 0; wave < wave_count; ++wave) {
      waves[wave] += point.weight * reference.cosines[point.slice][wave];
    }
  }
  return waves;
}

double Yardstick::variance_of(double ratio, double squared_weights,
                              const Reference& reference) const {
  const double overlap = kind_ == Kind::holds_rows ? 2 * ratio * squared_weights : 0;
  const double variance =
      squared_weights - overlap + squared(ratio) * reference.sum.squared_weights;
  return std::max(variance, 0.0) / squared(reference.sum.weight);
}

// A short run may miss a row altogether, which would make it look exact. So the variance is also
// worked out as if the row were the same in all runs, and the larger one counts.
double Yardstick::independent_variance(RowSeries row) const {
  Tally pooled;  // In typical samples, so that rates do not matter.
  double pooled_reference = 0;

  for (size_t run = 0; run < row.size(); ++run) {
    const double unit = references_[run].sample_weight;
    pooled += {0, row[run]->sum.weight / unit, row[run]->sum.squared_weights / squared(unit)};
    pooled_reference += references_[run].sum.weight / unit;
  }

  double as_seen = 0;
  double if_unchanged = 0;
  for (size_t run = 0; run < row.size(); ++run) {
    const Reference& reference = references_[run];
    const Tally& sum = row[run]->sum;
    const double expected_squares =
        pooled.squared_weights / pooled_reference * reference.sum.weight * reference.sample_weight;

    const double factor = squared(sides_.factor(run));
    as_seen +=
        factor * variance_of(sum.weight / reference.sum.weight, sum.squared_weights, reference);
    if_unchanged +=
        factor * variance_of(pooled.weight / pooled_reference, expected_squares, reference);
  }
  return std::max(as_seen, if_unchanged);
}

void Yardstick::add_variation_in_time(RowSeries row, RowRatio& ratio) const {
  Waves paired = {};
  double unpaired = 0;
  double fast = 0;

  for (size_t run = 0; run < row.size(); ++run) {
    const Reference& reference = references_[run];
    if (reference.weights.empty()) {
      continue;
    }

    const double value = row[run]->sum.weight / reference.sum.weight;
    const double factor = sides_.factor(run) / reference.sum.weight;
    const Waves waves = waves_of(*row[run], reference);

    for (size_t wave = 0; wave < wave_count; ++wave) {
      const double swing = factor * (waves[wave] - value * reference.waves[wave]);
      ratio.swings.push_back(swing);
      paired[wave] += swing;
      unpaired += squared(swing);
    }
    fast += squared(factor) * step_variance(*row[run], value, reference.weights);
    ratio.is_phase |= is_phase(*row[run], reference.weights.size());
  }

  // What both sides do alike, such as warming up, cancels out of the paired waves.
  const double slow = std::min(dot(paired, paired), unpaired) / wave_count;

  // Bursts show in both. A regular rhythm shows only in the fast steps, and is no noise.
  const double excess = slow - wander_threshold * std::max(ratio.sampling, fast);
  ratio.sampling = std::max(ratio.sampling, std::min(slow, fast));

  if (excess > 0 && !ratio.is_phase) {
    const double smaller = std::min(ratio.means.before, ratio.means.after);
    ratio.wander = std::min(wander_gain * excess, squared(most_wander * smaller));
  }
}

}  // namespace hotlens::diff
