// The report as JSON. Rows are written one at a time, since a tree can have millions.
#include "analysis/ratios.h"
#include "analysis/units.h"
#include "cli/json.h"
#include "cli/report_formats.h"
#include "cli/report_leaks.h"

namespace hotlens::cli {
namespace {

Json describe_label(const Label& label, const Report& report) {
  const Selection& selection = report.selection;
  Json fields = {{"name", label.name}};

  if (label.function) {
    const Function& function = selection.resolution().functions[*label.function];
    fields["function"] = function.name;

    if (report.has_exact_functions()) {
      fields["full_name"] = function.full_name();
      fields["linker_name"] = function.linker_name;
      fields["inlined"] = function.is_only_inlined;
    }
  }
  if (label.code) {
    fields["module"] = selection.profile().codes[*label.code].name();
    fields["path"] = selection.profile().codes[*label.code].path;
  }
  if (label.file != unknown_file) {
    fields["file"] = selection.resolution().files[label.file];
  }
  if (label.line != 0) {
    fields["line"] = label.line;
  }

  for (const auto& [key, id] :
       {std::pair("pid", label.pid), std::pair("tid", label.tid), std::pair("cpu", label.cpu)}) {
    if (id) {
      fields[key] = *id;
    }
  }
  return fields;
}

void print_costs(const char* key, CostRow costs, const std::vector<Measure>& measures,
                 Output& output) {
  output.print(R"(,"{}":[)", key);

  for (size_t index = 0; index < costs.size(); ++index) {
    output.print(R"({}{{"samples":{},"weight":{},"share":{}}})", index == 0 ? "" : ",",
                 costs[index].samples, costs[index].weight,
                 costs[index].share_of(measures[index].total));
  }
  output.write("]");
}

void print_ratios(const std::vector<Ratio>& ratios, CostRow costs, Output& output) {
  Json values = Json::array();

  for (const Ratio& ratio : ratios) {
    const auto value = ratio.of(costs);
    values.push_back(value ? Json(*value) : Json());
  }
  output.print(R"(,"ratios":{})", to_text(values));
}

void print_rows(const Report& report, const CostTable& table, const std::vector<Ratio>& ratios,
                Output& output) {
  // The fields of each label as text, without the closing brace.
  std::vector<std::string> openings(table.labels.size());

  for (size_t index = 0; index < report.shown_rows(table); ++index) {
    std::string& opening = openings[table.rows[index].label];
    if (opening.empty()) {
      opening = opening_of(describe_label(table.labels[table.rows[index].label], report));
    }

    output.print("{}\n{}", index == 0 ? "" : ",", opening);
    if (table.is_tree) {
      output.print(R"(,"depth":{})", table.rows[index].depth);
    }
    if (table.has_self) {
      print_costs("self", table.self[index], report.selection.measures(), output);
    }
    if (table.has_total) {
      print_costs("total", table.total[index], report.selection.measures(), output);
    }
    if (!ratios.empty()) {
      print_ratios(ratios, table.ratio_costs(index), output);
    }
    output.write("}");
  }
}

}  // namespace

void print_report_json(const Report& report, Output& output) {
  const std::vector<Measure>& measures = report.selection.measures();
  const std::vector<Ratio> ratios = find_ratios(measures);

  Json head = {{"file", report.selection.profile().metadata.file_name}, {"by", report.by}};
  for (const Measure& measure : measures) {
    head["events"].push_back({{"name", measure.name},
                              {"unit", unit_name(measure.unit)},
                              {"samples", measure.total.samples},
                              {"weight", measure.total.weight}});
  }
  for (const Ratio& ratio : ratios) {
    head["ratios"].push_back({{"name", ratio.name},
                              {"numerator", measures[ratio.numerator].name},
                              {"denominator", measures[ratio.denominator].name}});
  }

  output.write(opening_of(head));

  for (const ReportSection& section : report.sections) {
    output.print(",\n\"{}\":[", section.name);
    print_rows(report, section.table, ratios, output);
    output.write("]");
  }
  print_leaks_json(report, output);
  output.write("}\n");
}

}  // namespace hotlens::cli
