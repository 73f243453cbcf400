// Prints the result of `hotlens diff` as text, JSON or CSV.
#pragma once

#include "analysis/diff/regression.h"
#include "support/output.h"

namespace hotlens::cli {

struct Diff {
  std::span<const diff::Run> runs;
  diff::ComparisonOptions options;
  const diff::Comparison& comparison;
  std::optional<std::vector<diff::Regression>> regressions;  // If they were asked for.

  size_t row_limit = SIZE_MAX;
  bool has_full_names = false;

  std::span<const diff::Comparison::Row> shown_rows() const {
    return std::span(comparison.rows).first(std::min(comparison.rows.size(), row_limit));
  }
  std::string_view event_name() const {
    return comparison.counts_samples ? "samples" : std::string_view(runs.back().event().name);
  }
};

void print_diff_text(const Diff& result, Output& output);
void print_diff_json(const Diff& result, Output& output);
void print_diff_csv(const Diff& result, Output& output);

}  // namespace hotlens::cli
