// Measures the cost of a row against another cost of the same run, and estimates the noise in that
// ratio from how it moves over time.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "analysis/diff/run_costs.h"
#include "analysis/diff/side_means.h"

namespace hotlens::diff {

// One series for each run.
using RowSeries = std::span<const Series* const>;

struct RowRatio {
  SideMeans means;

  // Two parts of the variance of the change, as each run shows them by itself.
  double sampling = 0;  // Chance, and samples that come in bursts.
  double wander = 0;    // Slow swings, which a longer run does not average out.

  double interrupts = 0;  // How much of the change they may have caused.

  bool is_phase = false;       // It is absent for long stretches, so its swings are not noise.
  std::vector<double> swings;  // The amplitudes of the slowest waves, run after run.

  // Takes on the wander of another ratio, as far as this one swings along with it.
  void inherit_wander(const RowRatio& other);
};

class Yardstick {
 public:
  enum class Kind : uint8_t { holds_rows, beside_rows };

  // `references` and `costs` go by run. Each reference has some weight.
  Yardstick(const RunSides& sides, std::span<const RunCosts> costs, RowSeries references,
            Kind kind);

  RowRatio measure(RowSeries row) const;

 private:
  static constexpr size_t wave_count = 16;
  using Waves = std::array<double, wave_count>;

  struct Reference {
    Tally sum;
    double sample_weight = 0;     // That of the run's typical sample.
    std::vector<double> weights;  // By slice. These two are empty if there are too few slices.
    std::vector<Waves> cosines;
    Waves waves = {};
  };

  static Waves waves_of(const Series& series, const Reference& reference);
  double independent_variance(RowSeries row) const;
  double variance_of(double ratio, double squared_weights, const Reference& reference) const;
  void add_variation_in_time(RowSeries row, RowRatio& ratio) const;

  const RunSides& sides_;
  Kind kind_;
  std::vector<Reference> references_;
};

}  // namespace hotlens::diff
