#include "analysis/diff/judge.h"

#include <cmath>
#include <set>

#include "analysis/diff/critical_values.h"
#include "analysis/diff/steady_rows.h"

namespace hotlens::diff {
namespace {

// Fewer could not be significant even if all were on one side, so they are no test.
constexpr uint64_t fewest_tested_samples = 10;
constexpr uint64_t fewest_witness_samples = 30;

// A few runs give a rough variance. What each run shows by itself backs it, as this many more
// would.
constexpr size_t backing_degrees_of_freedom = 6;

// The floor as a part of a row's own cost, against that as a part of the whole.
constexpr double own_floor_factor = 10;

Difference with_margin(const SideMeans& means, double margin) {
  return {means.before, means.after, means.change() - margin, means.change() + margin};
}

std::vector<const Series*> pointers_to(const std::vector<Series>& all) {
  std::vector<const Series*> pointers;
  for (const Series& series : all) {
    pointers.push_back(&series);
  }
  return pointers;
}

void set_verdict(Change& change) {
  if (change.cost.is_significant) {
    change.verdict = change.cost.change() > 0 ? Verdict::grew : Verdict::shrank;
  } else if (change.share.is_significant) {
    change.verdict = Verdict::shifted;
  } else if (change.cost.excludes_zero()) {
    change.verdict = Verdict::unsure;
  }
}

}  // namespace

Judge::Judge(const RunSides& sides, std::span<const RunCosts> costs, std::vector<double> scales,
             double confidence, double least_share)
    : sides_(sides),
      costs_(costs),
      scales_(std::move(scales)),
      error_rate_(1 - confidence),
      least_share_(least_share),
      against_whole_(sides, costs, whole_series(), Yardstick::Kind::holds_rows) {
  const double rate_per_test = error_rate_ / static_cast<double>(count_tests());
  critical_within_runs_ = critical_normal(rate_per_test);
  critical_between_runs_ =
      critical_student(rate_per_test, sides.degrees_of_freedom() + backing_degrees_of_freedom);

  const std::vector<Series> steady = sum_steady_rows();
  against_steady_.emplace(sides, costs, pointers_to(steady), Yardstick::Kind::beside_rows);
  steady_cost_ = compare_across_runs(pointers_to(steady));

  std::vector<Series> rest;
  for (size_t run = 0; run < costs.size(); ++run) {
    rest.push_back(costs[run].whole_without(steady[run]));
  }
  disturbance_ = against_steady_->measure(pointers_to(rest));
  whole_before_ = cost_of(whole_series()).before;
}

std::vector<const Series*> Judge::row_series(Column column, size_t row) const {
  std::vector<const Series*> series;
  for (const RunCosts& costs : costs_) {
    series.push_back(&(costs.*column)[row]);
  }
  return series;
}

std::vector<const Series*> Judge::whole_series() const {
  std::vector<const Series*> series;
  for (const RunCosts& costs : costs_) {
    series.push_back(&costs.whole);
  }
  return series;
}

uint64_t Judge::samples_on(Side side, RowSeries row) const {
  uint64_t samples = 0;
  for (size_t run = 0; run < row.size(); ++run) {
    samples += sides_.side(run) == side ? row[run]->sum.samples : 0;
  }
  return samples;
}

SideMeans Judge::cost_of(RowSeries row) const {
  std::vector<double> values;
  for (size_t run = 0; run < row.size(); ++run) {
    values.push_back(row[run]->sum.weight * scales_[run]);
  }
  return sides_.means(values);
}

// Without repeats the interval has only the noise of sampling, which proves nothing.
Difference Judge::compare_across_runs(RowSeries row) const {
  double sampling = 0;
  for (size_t run = 0; run < row.size(); ++run) {
    sampling += squared(sides_.factor(run) * scales_[run]) * row[run]->sum.squared_weights;
  }

  const SideMeans means = cost_of(row);
  const size_t degrees = sides_.degrees_of_freedom();
  const double between =
      degrees != 0 ? critical_student(error_rate_, degrees) * std::sqrt(means.variance) : 0;

  Difference cost =
      with_margin(means, std::max(between, critical_normal(error_rate_) * std::sqrt(sampling)));
  cost.is_significant = degrees != 0 && cost.excludes_zero();
  return cost;
}

// Rows with the same weights in every run, such as a leaf's self and total, are one test.
size_t Judge::count_tests() const {
  std::set<std::vector<double>> distinct;

  for (const Column column : {&RunCosts::self, &RunCosts::total}) {
    for (size_t row = 0; row < costs_.front().self.size(); ++row) {
      Tally sum;
      std::vector<double> weights;
      for (const Series* series : row_series(column, row)) {
        sum += series->sum;
        weights.push_back(series->sum.weight);
      }

      if (sum.samples >= fewest_tested_samples) {
        distinct.insert(std::move(weights));
      }
    }
  }
  return std::max<size_t>(distinct.size(), 1);
}

// By run. The whole stands in if no row can.
std::vector<Series> Judge::sum_steady_rows() const {
  std::vector<Witness> witnesses;

  for (uint32_t row = 0; row < costs_.front().self.size(); ++row) {
    const std::vector<const Series*> series = row_series(&RunCosts::self, row);
    const auto has_weight = [](const Series* one) { return one->sum.weight > 0; };
    if (!std::ranges::all_of(series, has_weight) ||
        std::min(samples_on(Side::before, series), samples_on(Side::after, series)) <
            fewest_witness_samples) {
      continue;
    }

    double variance = 0;
    for (size_t run = 0; run < series.size(); ++run) {
      const Tally& sum = series[run]->sum;
      variance += squared(sides_.factor(run) / sum.weight) * sum.squared_weights;
    }

    const SideMeans cost = cost_of(series);
    const RowRatio share = against_whole_.measure(series);
    witnesses.push_back({row, std::log(cost.after / cost.before), std::sqrt(variance),
                         share.means.before, share.wander > 0});
  }

  const std::vector<uint32_t> rows = find_steady_rows(std::move(witnesses));
  std::vector<Series> sums;
  for (const RunCosts& costs : costs_) {
    sums.push_back(rows.empty() ? costs.whole : costs.sum_self(rows));
  }
  return sums;
}

double Judge::margin_of(const RowRatio& ratio) const {
  const double within = ratio.sampling + ratio.wander;
  const double beyond = std::max(ratio.means.variance - within, 0.0);

  // Interrupts serve the whole machine. Only repeats can show that they follow the program.
  const double foreign = sides_.fewest() == 1 ? ratio.interrupts : 0;
  return foreign + std::sqrt(squared(critical_within_runs_) * within +
                             squared(critical_between_runs_) * beyond);
}

Change Judge::judge(RowSeries row) const {
  Change change = {.samples_before = samples_on(Side::before, row),
                   .samples_after = samples_on(Side::after, row)};
  if (change.samples_before + change.samples_after == 0) {
    return change;
  }

  const RowRatio share = against_whole_.measure(row);
  change.share = with_margin(share.means, margin_of(share));

  // What the change would be had the steady rows cost the same on both sides.
  RowRatio relative = against_steady_->measure(row);
  relative.inherit_wander(disturbance_);
  const double adjusted = relative.means.change() * steady_cost_.before;
  const double margin = margin_of(relative) * steady_cost_.before;

  const SideMeans cost = cost_of(row);
  double certain = cost.change();

  if (steady_cost_.is_significant) {
    const double part = std::max(relative.means.before, relative.means.after);
    change.cost =
        with_margin(cost, margin * std::max(1.0, steady_cost_.after / steady_cost_.before) +
                              part * steady_cost_.margin());
  } else {
    // Either reading may be the true one, so the interval spans both.
    change.cost = with_margin(cost, margin);
    change.cost.low = std::min(change.cost.low, adjusted - margin);
    change.cost.high = std::max(change.cost.high, adjusted + margin);
    certain = std::abs(adjusted) < std::abs(certain) ? adjusted : certain;
  }

  if (change.samples_before + change.samples_after >= fewest_tested_samples) {
    const double least = least_share_ * whole_before_;
    const double smaller = std::min(cost.before, cost.before + adjusted);
    const bool stands_out =
        std::abs(adjusted) > std::max({margin, least, least_share_ * own_floor_factor * smaller});

    change.share.is_significant = stands_out && change.share.excludes_zero();
    change.cost.is_significant =
        change.cost.excludes_zero() &&
        (stands_out || (steady_cost_.is_significant && std::abs(certain) > least));
  }
  change.growth = change.cost.is_significant ? certain / whole_before_ : 0;
  return change;
}

Change Judge::judge_whole() const {
  const std::vector<const Series*> whole = whole_series();
  Change change = {.share = {1, 1},
                   .cost = compare_across_runs(whole),
                   .samples_before = samples_on(Side::before, whole),
                   .samples_after = samples_on(Side::after, whole)};

  change.growth = change.cost.is_significant ? change.cost.change() / whole_before_ : 0;
  set_verdict(change);
  return change;
}

std::vector<std::pair<Change, Change>> Judge::judge_rows() const {
  std::vector<std::pair<Change, Change>> rows;
  bool has_change = false;

  for (size_t row = 0; row < costs_.front().self.size(); ++row) {
    rows.emplace_back(judge(row_series(&RunCosts::self, row)),
                      judge(row_series(&RunCosts::total, row)));
    has_change |= rows.back().first.is_significant() || rows.back().second.is_significant();
  }

  // A share that only follows the others counts once one of those has changed for certain.
  for (auto& [self, total] : rows) {
    for (Change* change : {&self, &total}) {
      Difference& share = change->share;
      share.is_significant |=
          has_change && share.excludes_zero() && std::abs(share.change()) > least_share_;
      set_verdict(*change);
    }
  }
  return rows;
}

}  // namespace hotlens::diff
