// The comparison as JSON.
#include "analysis/units.h"
#include "cli/diff_formats.h"
#include "cli/json.h"

namespace hotlens::cli {
namespace {

using diff::Change;
using diff::Comparison;
using diff::Difference;
using diff::Regression;
using diff::Run;

Json describe(const Difference& difference) {
  return {{"before", difference.before},
          {"after", difference.after},
          {"interval", {difference.low, difference.high}},
          {"significant", difference.is_significant}};
}

Json describe(const Change& change) {
  return {{"verdict", verdict_name(change.verdict)},
          {"share", describe(change.share)},
          {"cost", describe(change.cost)},
          {"samples", {{"before", change.samples_before}, {"after", change.samples_after}}}};
}

Json describe(const Comparison::Row& row, const Diff& result) {
  Json fields = {{"name", row.subject.name}};
  if (result.options.by == "function") {
    fields["full_name"] = row.subject.full_name;
    fields["module"] = row.subject.module;
  }

  fields["before"] = row.self.share.before;
  fields["after"] = row.self.share.after;
  fields["significant"] = row.self.is_significant();
  fields["self"] = describe(row.self);
  if (result.comparison.has_totals) {
    fields["total"] = describe(row.total);
  }
  return fields;
}

Json describe(const Regression& regression) {
  const bool is_whole = regression.subject == nullptr;
  return {{"name", is_whole ? Json() : Json(regression.subject->name)},
          {"of", is_whole             ? "whole"
                 : regression.is_self ? "self"
                                      : "total"},
          {"growth", regression.growth}};
}

Json describe_head(const Diff& result) {
  Json head = {{"by", result.options.by},
               {"event", result.event_name()},
               {"unit", unit_name(result.comparison.unit)},
               {"per", result.options.is_per_second ? "second" : "run"},
               {"confidence", result.options.confidence},
               {"noise_floor", result.comparison.least_share}};

  for (const Run& run : result.runs) {
    head[std::string(side_name(run.side))].push_back({{"file", run.profile().metadata.file_name},
                                                      {"samples", run.event().total.samples},
                                                      {"weight", run.event().total.weight},
                                                      {"duration_ns", run.duration_ns()}});
  }
  head["whole"] = describe(result.comparison.whole);

  if (result.regressions) {
    head["regressions"] = Json::array();
    for (const Regression& regression : *result.regressions) {
      head["regressions"].push_back(describe(regression));
    }
  }
  return head;
}

}  // namespace

void print_diff_json(const Diff& result, Output& output) {
  const std::string opening = opening_of(describe_head(result));

  const std::string_view by = result.options.by;
  output.print("{},\n\"{}s\":[", opening, by.substr(0, by.find(':')));

  for (const Comparison::Row& row : result.shown_rows()) {
    output.print("{}\n{}", &row == result.shown_rows().data() ? "" : ",",
                 to_text(describe(row, result)));
  }
  output.write("]}\n");
}

}  // namespace hotlens::cli
