// The report as CSV (RFC 4180, with plain newlines).
#include <functional>

#include "analysis/ratios.h"
#include "analysis/units.h"
#include "cli/csv.h"
#include "cli/report_formats.h"

namespace hotlens::cli {
namespace {

struct Place {
  const ReportSection& section;
  size_t row;

  const CostTable& table() const { return section.table; }
  const Label& label() const { return table().labels[table().rows[row].label]; }
};

struct Column {
  std::string title;
  std::function<std::string(const Place&)> cell;
};

std::string number_cell(std::optional<int32_t> number) {
  return number ? std::to_string(*number) : "";
}

std::string function_name(const Report& report, const Label& label) {
  if (!label.function) {
    return "";
  }

  const Function& function = report.selection.resolution().functions[*label.function];
  return report.has_exact_functions() ? function.full_name() : function.name;
}

void add_code_columns(const Report& report, std::vector<Column>& columns) {
  const Selection& selection = report.selection;

  if (report.by == "line") {
    columns.push_back({"file", [&](const Place& at) {
                         return text_cell(selection.resolution().files[at.label().file]);
                       }});
    columns.push_back({"line", [](const Place& at) { return std::to_string(at.label().line); }});
  }
  if (report.by == "line" || report.by == "function") {
    columns.push_back({"function", [&](const Place& at) {
                         return text_cell(function_name(report, at.label()));
                       }});
  }
  if (report.by == "line" || report.by == "function" || report.by == "module") {
    columns.push_back({"path", [&](const Place& at) {
                         return at.label().code
                                    ? text_cell(selection.profile().codes[*at.label().code].path)
                                    : "";
                       }});
  }
}

void add_label_columns(const Report& report, std::vector<Column>& columns) {
  if (report.sections.size() > 1) {
    columns.push_back({"section", [](const Place& at) { return at.section.name; }});
  }
  if (report.sections.front().table.is_tree) {
    columns.push_back(
        {"depth", [](const Place& at) { return std::to_string(at.table().rows[at.row].depth); }});
  }

  columns.push_back({"name", [](const Place& at) { return text_cell(at.label().name); }});
  add_code_columns(report, columns);

  if (report.by == "process" || report.by == "thread") {
    columns.push_back({"pid", [](const Place& at) { return number_cell(at.label().pid); }});
  }
  if (report.by == "thread") {
    columns.push_back({"tid", [](const Place& at) { return number_cell(at.label().tid); }});
  }
}

void add_cost_columns(const Measure& measure, size_t index, bool is_self,
                      std::vector<Column>& columns) {
  const auto add = [&](std::string_view title, auto value) {
    columns.push_back({fmt::format("{} {} {}", measure.name, is_self ? "self" : "total", title),
                       [=](const Place& at) {
                         const bool is_present =
                             is_self ? at.table().has_self : at.table().has_total;
                         const CostMatrix& costs = is_self ? at.table().self : at.table().total;
                         return is_present ? fmt::format("{}", value(costs[at.row][index])) : "";
                       }});
  };

  add("samples", [](const Cost& cost) { return cost.samples; });
  add(unit_name(measure.unit), [](const Cost& cost) { return cost.weight; });
  add("share", [whole = measure.total](const Cost& cost) { return cost.share_of(whole); });
}

std::vector<Column> choose_columns(const Report& report) {
  const std::vector<Measure>& measures = report.selection.measures();
  const CostTable& first = report.sections.front().table;

  std::vector<Column> columns;
  add_label_columns(report, columns);

  for (size_t index = 0; index < measures.size(); ++index) {
    if (first.has_self) {
      add_cost_columns(measures[index], index, true, columns);
    }
    if (first.has_total) {
      add_cost_columns(measures[index], index, false, columns);
    }
  }

  for (const Ratio& ratio : find_ratios(measures)) {
    columns.push_back({ratio.name, [ratio](const Place& at) {
                         const auto value = ratio.of(at.table().ratio_costs(at.row));
                         return value ? fmt::format("{}", *value) : "";
                       }});
  }
  return columns;
}

}  // namespace

void print_report_csv(const Report& report, Output& output) {
  const std::vector<Column> columns = choose_columns(report);
  const auto print_line = [&](const auto& cell_of) {
    for (const Column& column : columns) {
      output.write(cell_of(column));
      output.write(&column == &columns.back() ? "\n" : ",");
    }
  };

  print_line([](const Column& column) { return text_cell(column.title); });
  for (const ReportSection& section : report.sections) {
    for (size_t row = 0; row < report.shown_rows(section.table); ++row) {
      print_line([&](const Column& column) { return column.cell({section, row}); });
    }
  }
}

}  // namespace hotlens::cli
