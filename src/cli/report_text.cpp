// The report for people.
#include <algorithm>
#include <cctype>
#include <map>

#include "analysis/ratios.h"
#include "analysis/units.h"
#include "cli/report_formats.h"
#include "cli/report_leaks.h"
#include "cli/text_table.h"

namespace hotlens::cli {
namespace {

using Cell = TextTable::Cell;
using Kind = TextTable::Kind;

// Deeper branches get a number in place of more lines, so that their names keep some room.
constexpr size_t deepest_drawn_branch = 12;

std::string title_of(std::string word) {
  if (const size_t colon = word.find(':'); colon != std::string::npos) {
    return word.substr(colon + 1);
  }

  word.front() = static_cast<char>(std::toupper(word.front()));
  return word == "Cpu" ? "CPU" : word;
}

// The lines before each row of a tree. An only child stays at its parent's indentation, since real
// stacks are mostly long chains.
std::vector<std::string> draw_branches(std::span<const CostTable::Row> rows) {
  std::vector<bool> has_later_sibling(rows.size());
  std::vector<bool> is_open;
  for (size_t index = rows.size(); index-- > 0;) {
    is_open.resize(rows[index].depth + 1);
    has_later_sibling[index] = is_open.back();
    is_open.back() = true;
  }

  struct Level {
    std::string rails;
    size_t forks = 0;
  };
  std::vector<Level> levels;
  std::vector<std::string> indents;

  for (size_t index = 0; index < rows.size(); ++index) {
    const size_t depth = rows[index].depth;
    const bool is_only_child = levels.size() == depth && !has_later_sibling[index];
    levels.resize(depth);
    Level level = depth == 0 ? Level() : levels.back();

    if (depth == 0 || is_only_child) {
      indents.push_back(level.rails);
    } else if (++level.forks > deepest_drawn_branch) {
      level.rails = level.rails.substr(0, level.rails.find('+')) +
                    fmt::format("+{} ", level.forks - deepest_drawn_branch);
      indents.push_back(level.rails.substr(0, level.rails.size() - 1) +
                        (has_later_sibling[index] ? "├" : "└"));
    } else {
      indents.push_back(level.rails + (has_later_sibling[index] ? "├ " : "└ "));
      level.rails += has_later_sibling[index] ? "│ " : "  ";
    }
    levels.push_back(std::move(level));
  }
  return indents;
}

class SectionPrinter {
 public:
  SectionPrinter(const Report& report, const ReportSection& section)
      : report_(report),
        section_(section),
        table_(section.table),
        measures_(report.selection.measures()),
        ratios_(find_ratios(measures_)) {}

  void print(Output& output) {
    add_columns();

    const auto rows = std::span(table_.rows).first(report_.shown_rows(table_));
    const auto indents =
        table_.is_tree ? draw_branches(rows) : std::vector<std::string>(rows.size());
    for (size_t index = 0; index < rows.size(); ++index) {
      std::vector<Cell> cells = cost_cells(index);
      add_label_cells(table_.labels[rows[index].label], indents[index], cells);
      text_.add_row(std::move(cells));
    }
    text_.print(output, !report_.has_full_names);

    if (const size_t hidden = table_.rows.size() - rows.size()) {
      const std::string note =
          fmt::format("and {} more (--limit 0 shows all)", format_count(hidden));
      output.print("{}\n", Painter(output.descriptor()).paint(note, Style::faint));
    }
  }

 private:
  // Several events leave room for the amounts of only one kind of cost.
  bool is_compact() const { return measures_.size() > 1; }
  bool names_functions() const { return report_.by == "function" || report_.by == "line"; }

  void add_columns() {
    const bool has_both = table_.has_self && table_.has_total;
    const auto add_number = [this](std::string_view title, unsigned expendability) {
      text_.add_column({.title = std::string(title), .expendability = expendability});
    };

    for (const Measure& measure : measures_) {
      text_.add_column(
          {has_both ? "Self" : "Share", Kind::number, is_compact() ? measure.name : ""});
      add_number(unit_title(measure.unit), 2);
      if (!is_compact()) {
        add_number("Samples", 3);
      }
      if (has_both) {
        add_number("Total", is_compact() && !table_.is_tree ? 1 : 0);
      }
      if (has_both && !is_compact()) {
        add_number(unit_title(measure.unit), 4);
      }
    }

    for (const Ratio& ratio : ratios_) {
      text_.add_column({ratio.name, Kind::number, &ratio == ratios_.data() ? "ratios" : ""});
    }
    add_label_columns();
  }

  void add_label_columns() {
    if (report_.by == "thread" || report_.by == "process") {
      text_.add_column({"PID"});
    }
    if (report_.by == "thread") {
      text_.add_column({"TID"});
    }

    const bool is_neighbour = section_.name == "callers" || section_.name == "callees";
    text_.add_column({title_of(is_neighbour ? section_.name : report_.by), Kind::text});
    if (report_.by == "line") {
      text_.add_column({"Function", Kind::text});
    }
    if (names_functions() || report_.by == "module") {
      text_.add_column(
          {names_functions() ? "Module" : "Path", Kind::text, "", names_functions() ? 0U : 1U});
    }
  }

  static void add_cost(const Cost& cost, const Measure& measure, Style style, bool with_amount,
                       std::vector<Cell>& cells) {
    const bool is_empty = cost.samples == 0;

    cells.push_back({is_empty ? "" : format_share(cost.share_of(measure.total)), style});
    if (with_amount) {
      cells.push_back({is_empty ? "" : format_weight(cost.weight, measure.unit)});
    }
  }

  std::vector<Cell> cost_cells(size_t row) const {
    const CostRow main = table_.has_self ? table_.self[row] : table_.total[row];
    std::vector<Cell> cells;

    for (size_t index = 0; index < measures_.size(); ++index) {
      const Style heat = style_of_share(main[index].share_of(measures_[index].total));
      add_cost(main[index], measures_[index], heat, true, cells);
      if (!is_compact()) {
        cells.push_back(
            {main[index].samples != 0 ? format_count(main[index].samples) : "", Style::faint});
      }
      if (table_.has_self && table_.has_total) {
        add_cost(table_.total[row][index], measures_[index], Style::plain, !is_compact(), cells);
      }
    }

    for (const Ratio& ratio : ratios_) {
      const auto value = ratio.of(table_.ratio_costs(row));
      cells.push_back({!value           ? ""
                       : ratio.is_share ? format_share(*value)
                                        : fmt::format("{:.2f}", *value)});
    }
    return cells;
  }

  std::string function_text(FunctionId id) const {
    const Function& function = report_.selection.resolution().functions[id];
    const bool is_inlined = function.is_only_inlined && report_.has_exact_functions();
    return (report_.has_full_names ? function.full_name() : function.name) +
           (is_inlined ? " (inlined)" : "");
  }

  std::string name_text(const Label& label) const {
    if (report_.by == "function" && label.function) {
      return function_text(*label.function);
    }
    if (report_.by == "line" && report_.has_full_names && label.file != unknown_file) {
      return fmt::format("{}:{}", report_.selection.resolution().files[label.file], label.line);
    }
    return label.name;
  }

  // Beside a function, the name of its module. Beside a module, its path if it is a file.
  std::string module_text(CodeId id) const {
    const Code& code = report_.selection.profile().codes[id];
    if (names_functions()) {
      return std::string(code.name());
    }
    return code.name().starts_with('[') ? "" : code.path;
  }

  void add_label_cells(const Label& label, const std::string& indent,
                       std::vector<Cell>& cells) const {
    for (const auto& id : {label.pid, label.tid}) {
      if (id) {
        cells.push_back({std::to_string(*id)});
      }
    }

    const Style style = label.name.starts_with("[incomplete") ? Style::warm : Style::plain;
    cells.push_back({name_text(label), style, indent});

    if (report_.by == "line") {
      cells.push_back({label.function ? function_text(*label.function) : ""});
    }
    if (names_functions() || report_.by == "module") {
      cells.push_back({label.code ? module_text(*label.code) : "", Style::faint});
    }
  }

  const Report& report_;
  const ReportSection& section_;
  const CostTable& table_;
  const std::vector<Measure>& measures_;
  std::vector<Ratio> ratios_;
  TextTable text_;
};

// Such as ` (preempted 20.0 ms, sleeping 400 ms)`. Empty for an event that has no parts.
std::string describe_parts(const Selection& selection, const Measure& measure) {
  const Profile& profile = selection.profile();
  if (measure.events.size() == 1) {
    const std::string& part = profile.events[measure.events.front()].part;
    return part.empty() ? "" : " (" + part + ")";
  }

  std::vector<uint64_t> weights(profile.events.size());
  selection.for_each_sample([&](size_t sample, size_t, Cost cost) {
    weights[profile.samples.event[sample]] += cost.weight;
  });

  std::map<std::string, uint64_t> parts;
  for (const EventId id : measure.events) {
    const Event& event = profile.events[id];
    parts[event.part.empty() ? event.name : event.part] += weights[id];
  }

  std::string text;
  for (const auto& [name, weight] : parts) {
    text +=
        fmt::format("{}{} {}", text.empty() ? "" : ", ", name, format_weight(weight, measure.unit));
  }
  return parts.size() > 1 ? " (" + text + ")" : "";
}

}  // namespace

void print_profile_heading(const Selection& selection, Output& output) {
  const Profile& profile = selection.profile();
  const Painter painter(output.descriptor());
  const uint64_t duration = profile.duration_ns();

  output.print("{}{}\n", painter.paint(printable(profile.metadata.file_name), Style::heading),
               duration != 0 ? fmt::format(", {} long", format_duration(duration)) : "");

  for (const Measure& measure : selection.measures()) {
    uint64_t recorded = 0;
    for (const EventId event : measure.events) {
      recorded += profile.events[event].sample_count;
    }
    const std::string of_all = recorded != measure.total.samples
                                   ? fmt::format(" (filtered from {})", format_count(recorded))
                                   : "";

    const char* counted = measure.total.weight == 1 ? " event" : " events";
    output.print("{}: {}{} in {}{}{}\n", printable(measure.name),
                 format_weight(measure.total.weight, measure.unit),
                 measure.unit == Unit::count ? counted : "",
                 count_of(measure.total.samples, "sample"), of_all,
                 printable(describe_parts(selection, measure)));
  }
}

void print_report_text(const Report& report, Output& output) {
  print_profile_heading(report.selection, output);
  print_leaks_text(report, output);

  for (const ReportSection& section : report.sections) {
    if (!section.table.rows.empty()) {
      output.write("\n");
      SectionPrinter(report, section).print(output);
    }
  }
}

}  // namespace hotlens::cli
