// The comparison for people.
#include <algorithm>
#include <cmath>

#include "analysis/units.h"
#include "cli/diff_formats.h"
#include "cli/text_table.h"

namespace hotlens::cli {
namespace {

using diff::Change;
using diff::Comparison;
using diff::Difference;
using diff::Run;
using diff::Side;
using diff::Subject;
using diff::Verdict;

using Cell = TextTable::Cell;
using Kind = TextTable::Kind;

std::string format_cost(double cost, const Diff& result) {
  // A count per second may well be below one.
  const std::string amount = result.comparison.unit == Unit::count && cost < 100
                                 ? fmt::format("{:.3g}", cost)
                                 : format_weight(std::llround(cost), result.comparison.unit);
  return amount + (result.options.is_per_second ? "/s" : "");
}

std::string format_cost_change(double change, const Diff& result) {
  return (change < 0 ? "-" : "+") + format_cost(std::abs(change), result);
}

// Such as `+12% to +31%`.
std::string format_cost_interval(const Difference& cost) {
  if (cost.before == 0 || cost.after == 0) {
    return cost.before == 0 ? "new" : "gone";
  }
  return fmt::format("{:+.0f}% to {:+.0f}%", 100 * std::max(cost.low / cost.before, -1.0),
                     100 * cost.high / cost.before);
}

Style style_of(const Change& change) {
  switch (change.verdict) {
    case Verdict::grew:
      return Style::hot;
    case Verdict::shrank:
      return Style::good;
    default:
      return change.is_significant() ? Style::plain : Style::faint;
  }
}

void print_side(const Diff& result, Side side, Output& output) {
  std::vector<const Run*> runs;
  for (const Run& run : result.runs) {
    if (run.side == side) {
      runs.push_back(&run);
    }
  }

  const Change& whole = result.comparison.whole;
  const bool is_before = side == Side::before;
  const uint64_t duration_ns = runs.front()->duration_ns();

  std::string files = runs.front()->profile().metadata.file_name;
  if (runs.size() > 1) {
    files += fmt::format(" and {} more", runs.size() - 1);
  } else if (duration_ns != 0) {
    files += fmt::format(", {} long", format_duration(duration_ns));
  }

  output.print("{} {}: {}{}{} in {}\n",
               Painter(output.descriptor()).paint(is_before ? "Before" : "After ", Style::heading),
               printable(files),
               format_cost(is_before ? whole.cost.before : whole.cost.after, result),
               printable(fmt::format(" of {}", result.event_name())),
               runs.size() > 1 && !result.options.is_per_second ? " a run," : "",
               count_of(is_before ? whole.samples_before : whole.samples_after, "sample"));
}

void print_whole(const Diff& result, Output& output) {
  const Change& whole = result.comparison.whole;
  const std::string change = fmt::format("{:+.1f}%", 100 * whole.cost.change() / whole.cost.before);

  std::string judgement =
      fmt::format("({}): {}", format_cost_interval(whole.cost),
                  whole.is_significant() ? verdict_name(whole.verdict) : "noise");
  if (whole.verdict == Verdict::unsure && !result.comparison.has_repeats) {
    judgement = fmt::format("(one run a side cannot tell this from another {} or machine speed)",
                            result.options.is_per_second ? "load" : "length");
  }

  const Painter painter(output.descriptor());
  output.print("{}  {} {}\n", painter.paint("Whole", Style::heading),
               painter.paint(change, whole.is_significant() ? style_of(whole) : Style::plain),
               judgement);
}

void add_columns(const Diff& result, TextTable& table) {
  const std::string cost_title(unit_title(result.comparison.unit));
  const bool has_totals = result.comparison.has_totals;

  table.add_column({"Before", Kind::number, has_totals ? "Self" : ""});
  table.add_column({"After"});
  table.add_column({.title = "Points", .expendability = 2});
  table.add_column({cost_title});
  table.add_column({.title = "Interval", .expendability = 3});
  table.add_column({"Verdict", Kind::verbatim});

  if (has_totals) {
    table.add_column({"Before", Kind::number, "Total", 5});
    table.add_column({.title = "After", .expendability = 5});
    table.add_column({.title = cost_title, .expendability = 4});
    table.add_column({"Verdict", Kind::verbatim});
  }

  std::string title = result.options.by;
  title.front() = static_cast<char>(std::toupper(title.front()));
  table.add_column({printable(title.starts_with("Label:") ? title.substr(6) : title), Kind::text});
  if (result.options.by == "function") {
    table.add_column({"Module", Kind::text, "", 1});
  }
}

void add_cells(const Diff& result, const Change& change, bool with_intervals,
               std::vector<Cell>& cells) {
  const Style style = style_of(change);
  const Style quiet = change.is_significant() ? Style::plain : Style::faint;
  const auto add = [&](std::string text, Style own) {
    const bool has_samples = change.samples_before + change.samples_after != 0;
    cells.push_back({has_samples ? std::move(text) : "", own});
  };

  add(change.samples_before != 0 ? format_share(change.share.before) : "-", quiet);
  add(change.samples_after != 0 ? format_share(change.share.after) : "-", quiet);
  if (with_intervals) {
    add(fmt::format("{:+.1f} ±{:.1f}", 100 * change.share.change(), 100 * change.share.margin()),
        quiet);
  }

  add(format_cost_change(change.cost.change(), result), style);
  if (with_intervals) {
    add(format_cost_interval(change.cost), quiet);
  }
  add(std::string(verdict_name(change.verdict)), style);
}

// Changed costs must not be crowded out by shares that only follow them, or by larger noise.
std::vector<const Comparison::Row*> rows_by_interest(const Comparison& comparison) {
  std::vector<const Comparison::Row*> rows;
  for (const Comparison::Row& row : comparison.rows) {
    rows.push_back(&row);
  }

  std::ranges::stable_sort(rows, std::greater(), [](const Comparison::Row* row) {
    // Otherwise noise in the self cost would order the rows whose total alone has changed.
    const bool goes_by_total = !row->self.is_significant() && row->total.is_significant();
    return std::tuple(row->self.cost.is_significant, row->total.cost.is_significant,
                      row->self.is_significant(), goes_by_total,
                      goes_by_total ? std::abs(row->total.cost.change()) : 0);
  });
  return rows;
}

std::string summary_of(const Diff& result) {
  const auto changed =
      std::ranges::count_if(result.comparison.rows, [](const Comparison::Row& row) {
        return row.self.is_significant() || row.total.is_significant();
      });

  const double floor = result.comparison.least_share;
  return fmt::format(
      "{} of {} changed significantly ({:g}% confidence{}).",
      changed != 0 ? format_count(changed) : "None", count_of(result.comparison.rows.size(), "row"),
      100 * result.options.confidence,
      floor > 0 ? fmt::format(", and more than {:.2g}% of the whole", 100 * floor) : "");
}

}  // namespace

void print_diff_text(const Diff& result, Output& output) {
  print_side(result, Side::before, output);
  print_side(result, Side::after, output);
  print_whole(result, output);
  output.print("{}\n\n", summary_of(result));

  TextTable table;
  add_columns(result, table);

  std::vector<const Comparison::Row*> rows = rows_by_interest(result.comparison);
  rows.resize(result.shown_rows().size());

  for (const Comparison::Row* row : rows) {
    const Subject& subject = row->subject;
    std::vector<Cell> cells;

    add_cells(result, row->self, true, cells);
    if (result.comparison.has_totals) {
      add_cells(result, row->total, false, cells);
    }
    cells.push_back(
        {result.has_full_names && !subject.full_name.empty() ? subject.full_name : subject.name});
    if (result.options.by == "function") {
      cells.push_back({subject.module, Style::faint});
    }
    table.add_row(std::move(cells));
  }
  table.print(output, !result.has_full_names);

  if (const size_t hidden = result.comparison.rows.size() - rows.size()) {
    const std::string note = fmt::format("and {} more (--limit 0 shows all)", format_count(hidden));
    output.print("{}\n", Painter(output.descriptor()).paint(note, Style::faint));
  }
}

}  // namespace hotlens::cli
