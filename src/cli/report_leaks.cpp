#include "cli/report_leaks.h"

#include <algorithm>

#include "analysis/leaks.h"
#include "cli/json.h"
#include "cli/text_table.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

using Kind = TextTable::Kind;

constexpr size_t usual_rows = 10;

// Trees, calls and other groupings have been asked for by somebody who looks for something else.
bool is_overview(const Report& report) {
  return report.by == "function" && report.sections.size() == 1 &&
         !report.sections.front().table.is_tree;
}

std::string site_name(const HeldMemory& memory, const Selection& selection) {
  return memory.site ? selection.resolution().functions[*memory.site].name : "[unknown]";
}

std::string draw_births(const HeldMemory& memory) {
  constexpr std::string_view bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇"};
  const uint64_t most = std::ranges::max(memory.bytes_by_birth);
  std::string chart;

  for (const uint64_t bytes : memory.bytes_by_birth) {
    const double height = bytes != 0 ? static_cast<double>(bytes) / most : 0;
    chart += bytes != 0 ? bars[std::lround(height * (std::size(bars) - 1))] : "·";
  }
  return most != 0 ? chart : "";
}

std::vector<TextTable::Cell> cells_of(const HeldMemory& memory, const Selection& selection) {
  const Style style = memory.is_likely_leak() ? Style::hot : Style::plain;
  const std::string ages =
      memory.youngest == memory.oldest ? memory.oldest : memory.youngest + "-" + memory.oldest;

  return {{memory.is_likely_leak() ? "likely" : "", style},
          {format_bytes(memory.cost.weight), style},
          {format_count(memory.cost.samples), Style::faint},
          {ages},
          {draw_births(memory), style},
          {memory.what},
          {site_name(memory, selection)}};
}

void print_table(const Report& report, const Measure& measure, std::span<const HeldMemory> places,
                 Output& output) {
  const bool is_native = measure.name == "unfreed";
  TextTable table;
  table.add_column({"Leak", Kind::verbatim});
  table.add_column({"Bytes"});
  table.add_column({.title = "Samples", .expendability = 2});
  table.add_column({.title = is_native ? "Age" : "GCs survived", .expendability = 1});
  table.add_column({"Allocated when", Kind::verbatim});
  table.add_column({is_native ? "By" : "Class", Kind::text});
  table.add_column({"Allocated in", Kind::text});

  for (const HeldMemory& memory : places) {
    table.add_row(cells_of(memory, report.selection));
  }

  const char* title =
      is_native ? "Native memory that is not freed" : "Objects that are still alive";
  output.print("\n{}\n", Painter(output.descriptor()).paint(title, Style::heading));
  table.print(output, !report.has_full_names);
}

}  // namespace

void print_leaks_text(const Report& report, Output& output) {
  const std::vector<Measure>& measures = report.selection.measures();

  for (size_t index = 0; index < measures.size() && is_overview(report); ++index) {
    if (!is_held_memory(measures[index])) {
      continue;
    }

    std::vector<HeldMemory> places = find_held_memory(report.selection, index);
    const size_t leaks = std::ranges::count_if(places, &HeldMemory::is_likely_leak);
    const size_t wanted = measures.size() == 1 ? std::max(leaks, usual_rows) : leaks;
    places.resize(std::min({places.size(), wanted, report.row_limit}));

    if (!places.empty()) {
      print_table(report, measures[index], places, output);
    }
  }
}

void print_leaks_json(const Report& report, Output& output) {
  const std::vector<Measure>& measures = report.selection.measures();
  if (!is_overview(report) || std::ranges::none_of(measures, is_held_memory)) {
    return;
  }

  Json rows = Json::array();
  for (size_t index = 0; index < measures.size(); ++index) {
    if (!is_held_memory(measures[index])) {
      continue;
    }

    for (const HeldMemory& memory : find_held_memory(report.selection, index)) {
      rows.push_back({{"event", measures[index].name},
                      {"site", site_name(memory, report.selection)},
                      {"what", memory.what},
                      {"bytes", memory.cost.weight},
                      {"samples", memory.cost.samples},
                      {"youngest", memory.youngest},
                      {"oldest", memory.oldest},
                      {"bytes_by_birth", memory.bytes_by_birth},
                      {"likely_leak", memory.is_likely_leak()}});
    }
  }
  output.print(",\n\"held\":{}", to_text(rows));
}

}  // namespace hotlens::cli
