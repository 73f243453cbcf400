#include "analysis/diff/comparison.h"

#include <algorithm>
#include <cmath>

#include "analysis/call_graphs.h"
#include "analysis/diff/judge.h"
#include "support/error.h"

namespace hotlens::diff {
namespace {

// Page faults and the luck of addresses move this much of a run's time, and nothing in that run
// gives them away.
constexpr double quirks_of_one_run = 0.016;

double default_least_share(const RunSides& sides, Unit unit) {
  return unit != Unit::bytes ? quirks_of_one_run / static_cast<double>(sides.fewest()) : 0;
}

double scale_of(const Run& run, bool is_per_second) {
  if (is_per_second && run.duration_ns() == 0) {
    throw Error("{}: its samples span no time, so it has no cost per second",
                run.profile().metadata.file_name);
  }
  return is_per_second ? 1e9 / static_cast<double>(run.duration_ns()) : 1;
}

bool has_totals(const Run& run, const RunRows& rows) {
  const Profile& profile = run.profile();
  return rows.frames && has_call_graphs(profile);
}

void sort_rows(std::vector<Comparison::Row>& rows) {
  const auto order = [](const Comparison::Row& row) {
    return std::tuple(-std::abs(row.self.share.change()), -std::abs(row.total.share.change()),
                      -row.self.share.after, std::string_view(row.subject.name));
  };
  std::ranges::stable_sort(rows, {}, order);
}

}  // namespace

std::string_view verdict_name(Verdict verdict) {
  constexpr std::string_view names[] = {"noise", "unsure", "shifted", "grew", "shrank"};
  return names[static_cast<int>(verdict)];
}

Comparison compare(std::span<const Run> runs, const ComparisonOptions& options) {
  const RunSides sides(runs);
  Matching matching = match_rows(runs, options.by);

  Comparison comparison = {.has_repeats = runs.size() > 2, .has_totals = true};
  for (size_t run = 0; run < runs.size(); ++run) {
    comparison.counts_samples |=
        runs[run].event().unit != runs.front().event().unit ||
        runs[run].event().total.weight == 0 ||
        (runs[run].event().name == "samples") != (runs.front().event().name == "samples");
    comparison.has_totals &= has_totals(runs[run], matching.runs[run]);
  }
  comparison.unit = comparison.counts_samples ? Unit::count : runs.front().event().unit;
  comparison.least_share =
      options.least_share.value_or(default_least_share(sides, comparison.unit));

  std::vector<RunCosts> costs;
  std::vector<double> scales;
  for (size_t run = 0; run < runs.size(); ++run) {
    costs.push_back(gather_costs(runs[run], matching.runs[run], matching.subjects.size(),
                                 comparison.counts_samples, comparison.has_totals));
    scales.push_back(scale_of(runs[run], options.is_per_second));
  }

  const Judge judge(sides, costs, std::move(scales), options.confidence, comparison.least_share);
  comparison.whole = judge.judge_whole();

  size_t row = 0;
  for (const auto& [self, total] : judge.judge_rows()) {
    if (self.samples_before + self.samples_after + total.samples_before + total.samples_after !=
        0) {
      comparison.rows.push_back({std::move(matching.subjects[row]), self, total});
    }
    ++row;
  }
  sort_rows(comparison.rows);
  return comparison;
}

}  // namespace hotlens::diff
