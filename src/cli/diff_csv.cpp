// The comparison as CSV.
#include "analysis/units.h"
#include "cli/csv.h"
#include "cli/diff_formats.h"

namespace hotlens::cli {
namespace {

using diff::Change;
using diff::Comparison;
using diff::Difference;

void print_titles(const Diff& result, std::string_view kind, Output& output) {
  const std::string cost = fmt::format("{}{}", unit_name(result.comparison.unit),
                                       result.options.is_per_second ? "/s" : "");

  output.print(R"(,"{0} verdict","{0} significant")", kind);
  for (const std::string_view quantity : {std::string_view("share"), std::string_view(cost)}) {
    for (const std::string_view part : {"before", "after", "change", "low", "high"}) {
      output.print(R"(,"{} {} {}")", kind, quantity, part);
    }
  }
  output.print(R"(,"{0} samples before","{0} samples after")", kind);
}

void print_cells(const Change& change, Output& output) {
  output.print(",{},{}", verdict_name(change.verdict), change.is_significant());
  for (const Difference& difference : {change.share, change.cost}) {
    output.print(",{},{},{},{},{}", difference.before, difference.after, difference.change(),
                 difference.low, difference.high);
  }
  output.print(",{},{}", change.samples_before, change.samples_after);
}

}  // namespace

void print_diff_csv(const Diff& result, Output& output) {
  const bool names_functions = result.options.by == "function";

  output.write(names_functions ? R"("name","function","module")" : R"("name")");
  print_titles(result, "self", output);
  if (result.comparison.has_totals) {
    print_titles(result, "total", output);
  }
  output.write("\n");

  for (const Comparison::Row& row : result.shown_rows()) {
    output.write(text_cell(row.subject.name));
    if (names_functions) {
      output.print(",{},{}", text_cell(row.subject.full_name), text_cell(row.subject.module));
    }

    print_cells(row.self, output);
    if (result.comparison.has_totals) {
      print_cells(row.total, output);
    }
    output.write("\n");
  }
}

}  // namespace hotlens::cli
