// Prints the tables of `hotlens report` as text, JSON or CSV.
#pragma once

#include <string>
#include <vector>

#include "analysis/cost_table.h"
#include "support/output.h"

namespace hotlens::cli {

struct ReportSection {
  std::string name;  // `rows`, or for one function's calls `function`, `callers` and `callees`.
  CostTable table;
};

struct Report {
  const Selection& selection;
  std::string by;
  std::vector<ReportSection> sections;
  size_t row_limit = SIZE_MAX;
  bool has_full_names = false;

  // Otherwise a row may stand for several instances of a template, which share only a short name.
  bool has_exact_functions() const { return by == "function" || has_full_names; }

  size_t shown_rows(const CostTable& table) const { return std::min(table.rows.size(), row_limit); }
};

// The recording, and the total of each event.
void print_profile_heading(const Selection& selection, Output& output);

void print_report_text(const Report& report, Output& output);
void print_report_json(const Report& report, Output& output);
void print_report_csv(const Report& report, Output& output);

}  // namespace hotlens::cli
