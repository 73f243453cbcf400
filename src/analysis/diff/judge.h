// Decides which differences between the sides are changes, and which are noise.
#pragma once

#include <optional>

#include "analysis/diff/comparison.h"
#include "analysis/diff/yardstick.h"

namespace hotlens::diff {

class Judge {
 public:
  // `scales` turn each run's weights into costs. `least_share` is the smallest change, as a part of
  // the whole, that counts.
  Judge(const RunSides& sides, std::span<const RunCosts> costs, std::vector<double> scales,
        double confidence, double least_share);

  Change judge_whole() const;

  // By row: the changes of self and of total.
  std::vector<std::pair<Change, Change>> judge_rows() const;

 private:
  using Column = std::vector<Series> RunCosts::*;

  std::vector<const Series*> row_series(Column column, size_t row) const;
  std::vector<const Series*> whole_series() const;
  uint64_t samples_on(Side side, RowSeries row) const;
  SideMeans cost_of(RowSeries row) const;
  Difference compare_across_runs(RowSeries row) const;

  size_t count_tests() const;
  std::vector<Series> sum_steady_rows() const;

  double margin_of(const RowRatio& ratio) const;
  Change judge(RowSeries row) const;

  const RunSides& sides_;
  std::span<const RunCosts> costs_;
  std::vector<double> scales_;
  double error_rate_;
  double least_share_;

  // For one row, with the error rate shared among all.
  double critical_within_runs_ = 0;
  double critical_between_runs_ = 0;

  Yardstick against_whole_;
  std::optional<Yardstick> against_steady_;
  Difference steady_cost_;
  RowRatio disturbance_;  // The other rows together. They swing if the machine slows only some.
  double whole_before_ = 0;
};

}  // namespace hotlens::diff
