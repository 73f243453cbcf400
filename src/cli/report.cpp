// hotlens report: tables and trees of where the cost is.
#include <algorithm>
#include <memory>

#include "analysis/call_graphs.h"
#include "analysis/flat_tables.h"
#include "analysis/name_match.h"
#include "analysis/tree_tables.h"
#include "cli/reading.h"
#include "cli/report_formats.h"
#include "support/error.h"

namespace hotlens::cli {
namespace {

constexpr unsigned default_text_rows = 30;
constexpr double default_text_tree_percent = 1;
constexpr unsigned not_given = UINT32_MAX;
constexpr std::string_view row_kinds =
    "function, line, file, module, tier, thread, process, cpu or label:KEY";

struct ReportOptions {
  ReadingOptions reading;
  std::string by = "function";
  std::string tree;
  std::string function;
  std::string sort = "self";
  std::string format = "text";
  unsigned limit = not_given;
  double least_percent = -1;
  bool has_full_names = false;
};

void check_combination(const ReportOptions& options) {
  if (!grouping_called(options.by) && !is_sample_field(options.by)) {
    throw Error::usage("--by {}: expected {}", options.by, row_kinds);
  }
  if (!options.tree.empty() && !options.function.empty()) {
    throw Error::usage("--tree and --calls are different views; give one of them");
  }
  if (!options.tree.empty() && !grouping_called(options.by)) {
    throw Error::usage("--tree goes with --by function, line, file or module");
  }
  if (!options.function.empty() && options.by != "function" && options.by != "line") {
    throw Error::usage("--calls goes with --by function or line");
  }
}

std::vector<ReportSection> call_sections(const Selection& selection, const CallTree& tree,
                                         const std::string& pattern) {
  const std::vector<bool> chosen = match_functions(selection.resolution().functions, pattern);

  std::vector<ReportSection> sections = {{"function", combined_table(tree, chosen)}};
  if (sections.front().table.rows.empty()) {
    throw Error("no sampled function matches {}. `hotlens report` lists them.", pattern);
  }

  sections.push_back({"callers", callers_table(tree, chosen)});
  sections.push_back({"callees", callees_table(tree, chosen)});
  return sections;
}

std::vector<ReportSection> make_sections(const Selection& selection, const ReportOptions& options) {
  const auto grouping = grouping_called(options.by);
  if (!grouping) {
    return {{"rows", field_table(selection, options.by)}};
  }

  const bool splits_instances = grouping == Grouping::line && options.has_full_names;
  const CallTree tree(selection, splits_instances ? Grouping::line_of_instance : *grouping);
  if (!options.function.empty()) {
    return call_sections(selection, tree, options.function);
  }
  if (options.tree.empty()) {
    CostTable table = flat_table(tree, options.sort == "self" ? SortOrder::self : SortOrder::total);
    table.has_total = has_call_graphs(selection.profile());
    return {{"rows", std::move(table)}};
  }

  const double default_percent = options.format == "text" ? default_text_tree_percent : 0;
  const double least_share =
      (options.least_percent >= 0 ? options.least_percent : default_percent) / 100;
  const auto direction = options.tree == "top-down" ? Direction::top_down : Direction::bottom_up;
  return {{"rows", tree_table(tree, direction, selection.measures(), least_share)}};
}

// Only text is shortened unasked, and its trees are bounded by share instead.
size_t row_limit(const ReportOptions& options) {
  if (options.limit == not_given) {
    return options.format == "text" && options.tree.empty() ? default_text_rows : SIZE_MAX;
  }
  return options.limit != 0 ? options.limit : SIZE_MAX;
}

// A table of threads or labels has no use for DWARF, unless a filter names a function.
bool needs_inlines(const ReportOptions& options) {
  const Filter& filter = options.reading.filter;

  return grouping_called(options.by) || options.by == "tier" || !filter.focus_functions.empty() ||
         !filter.drop_functions.empty() || !filter.fold_functions.empty();
}

int run_report(ReportOptions& options) {
  check_combination(options);
  options.reading.reads_machine_code = options.by == "tier";
  options.reading.hides_inlines |= !needs_inlines(options);

  const Reading reading(options.reading, options.by == "line" || options.by == "file");
  const Selection selection = reading.select_each_event();
  const Report report = {selection, options.by, make_sections(selection, options),
                         row_limit(options), options.has_full_names};

  Output output;
  if (options.format == "text") {
    print_report_text(report, output);
  } else if (options.format == "json") {
    print_report_json(report, output);
  } else {
    print_report_csv(report, output);
  }
  output.commit();

  warn_of_doubts(selection, report.sections.front().table.has_total);
  return 0;
}

}  // namespace

void add_report_command(CLI::App& program) {
  const auto options = std::make_shared<ReportOptions>();
  Command command(program, "report", "Show where the cost is, as a table or a tree");

  add_file_argument(command, options->reading);
  command.text("--by", "WHAT", options->by, fmt::format("What a row is: {}", row_kinds));
  command.choice("--tree", {"top-down", "bottom-up"}, options->tree, "Show a call tree");
  command.text("--calls,--callers,--callees", "FUNCTION", options->function,
               "Show the callers and callees of a function");
  command.choice("--sort", {"self", "total"}, options->sort, "Order of a table (default: self)");
  command.number("-n,--limit", {0U, not_given - 1}, options->limit,
                 "Rows to show; 0 for all (default for text: 30)");
  command.number("--min-percent", {0.0, 100.0}, options->least_percent,
                 "Smallest branch of a tree (default for text: 1)");
  command.flag("--full-names", options->has_full_names,
               "Show parameters, template arguments and paths in full");
  command.choice("--format", {"text", "json", "csv"}, options->format,
                 "Output format (default: text)");
  add_reading_options(command, options->reading);

  command.examples(
      R"(  hotlens report                             The hottest functions of the latest recording
  hotlens report --by line --focus parse     The hottest lines in and below parse()
  hotlens report --tree top-down             Where the time goes, from main() down
  hotlens report --calls malloc              Who calls malloc, and what it calls
  hotlens report --by thread --time 2s..5s   The busiest threads in those three seconds)");
  command.on_run([options] { return run_report(*options); });
}

}  // namespace hotlens::cli
