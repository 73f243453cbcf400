// hotlens diff: what a change has done to the cost.
#include <algorithm>
#include <memory>
#include <set>

#include "analysis/trust.h"
#include "cli/diff_formats.h"
#include "cli/diff_sides.h"
#include "cli/messages.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

using diff::Change;
using diff::Comparison;
using diff::ComparisonOptions;
using diff::Regression;
using diff::Run;
using diff::Side;

constexpr int regression_status = 3;
constexpr size_t most_named_regressions = 3;
constexpr unsigned default_text_rows = 20;
constexpr unsigned not_given = UINT32_MAX;

struct DiffOptions {
  ReadingOptions reading;
  SideOptions sides;
  std::string by = "function";
  std::string format = "text";
  std::string fail_above;
  unsigned limit = not_given;
  bool has_full_names = false;
};

std::optional<double> parse_allowed_growth(const std::string& text) {
  if (text.empty()) {
    return std::nullopt;
  }

  const std::string_view digits(text.data(), text.size() - (text.ends_with('%') ? 1 : 0));
  double percent = -1;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), percent);

  if (end != digits.end() || !(percent >= 0)) {
    throw Error::usage("--fail-above {}: expected a percentage, such as 2 or 0.5%", text);
  }
  return percent / 100;
}

size_t row_limit(const DiffOptions& options) {
  if (options.limit == not_given) {
    return options.format == "text" ? default_text_rows : SIZE_MAX;
  }
  return options.limit != 0 ? options.limit : SIZE_MAX;
}

// Stacks that broke or names that are missing on one side would pass for changes.
void warn_of_doubts_on_each_side(const Diff& result) {
  std::set<Side> warned;

  for (const Run& run : result.runs) {
    const auto doubts =
        summarise_doubts(assess_trust(*run.selection), run.profile(), result.comparison.has_totals);
    if (doubts && warned.insert(run.side).second) {
      print_warning(fmt::format("{}: {}", side_name(run.side), *doubts));
    }
  }
}

std::string describe(const Regression& regression) {
  const std::string growth = format_share(regression.growth);
  if (regression.subject == nullptr) {
    return fmt::format("regression: the whole cost grew by {}", growth);
  }
  return fmt::format("regression: the {} cost of {} grew by {} of the whole",
                     regression.is_self ? "self" : "total", regression.subject->name, growth);
}

int report_regressions(const Diff& result, double allowed_growth) {
  const std::vector<Regression>& regressions = *result.regressions;
  for (size_t index = 0; index < std::min(regressions.size(), most_named_regressions); ++index) {
    print_error(describe(regressions[index]));
  }

  const Change& whole = result.comparison.whole;
  if (regressions.empty() && whole.cost.change() > allowed_growth * whole.cost.before) {
    print_warning(fmt::format("the whole cost is {} higher, but {}",
                              fmt::format("{:.1f}%", 100 * whole.cost.change() / whole.cost.before),
                              result.comparison.has_repeats
                                  ? "the runs vary too much to be sure. Give more runs."
                                  : "one run a side cannot show that the program is the cause."));
  }
  return regressions.empty() ? 0 : regression_status;
}

int run_diff(DiffOptions options) {
  diff::check_comparable_field(options.by);
  split_paths(options.reading.paths, options.sides);
  const std::optional<double> allowed_growth = parse_allowed_growth(options.fail_above);

  const Sides sides(options.reading, options.sides, options.by == "file");
  const ComparisonOptions how = sides.comparison_options(options.by);
  const Comparison comparison = compare(sides.runs(), how);

  Diff result = {sides.runs(), how, comparison, {}, row_limit(options), options.has_full_names};
  if (allowed_growth) {
    result.regressions = find_regressions(comparison, *allowed_growth);
  }

  Output output;
  if (options.format == "text") {
    print_diff_text(result, output);
  } else if (options.format == "json") {
    print_diff_json(result, output);
  } else {
    print_diff_csv(result, output);
  }
  output.commit();

  warn_of_doubts_on_each_side(result);
  return allowed_growth ? report_regressions(result, *allowed_growth) : 0;
}

}  // namespace

void add_diff_command(CLI::App& program) {
  const auto options = std::make_shared<DiffOptions>();
  options->reading.reads_machine_code = false;
  Command command(program, "diff", "Show what changed between two profiles, and what is noise");

  command.list("FILE", "", options->reading.paths,
               "BEFORE AFTER, each a run or a folder of runs; or BEFORE... vs AFTER...");
  command.text("--by", "WHAT", options->by, "What a row is: function, module, file or label:KEY");
  command.text("--fail-above", "PERCENT", options->fail_above,
               "Exit with 3 if a cost grew significantly, by more than this much of the whole");
  command.number("-n,--limit", {0U, not_given - 1}, options->limit,
                 "Rows to show; 0 for all (default for text: 20)");
  command.flag("--full-names", options->has_full_names,
               "Show parameters and template arguments in full");
  command.choice("--format", {"text", "json", "csv"}, options->format,
                 "Output format (default: text)");
  add_side_options(command, options->sides);
  add_reading_options(command, options->reading);

  command.examples(
      R"(  hotlens diff old.data new.data                 What changed, by function
  hotlens diff old-*.data vs new-*.data          Several runs a side
  hotlens diff old/ new/ --fail-above 2          Fail a build on a regression of 2%
  hotlens diff app.jfr --before-time ..60s --after-time 60s..)");
  command.on_run([options] { return run_diff(*options); });
}

}  // namespace hotlens::cli
