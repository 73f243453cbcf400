// The compilations of an annotated function, as a table.
#include "analysis/code_category.h"
#include "cli/annotate_formats.h"
#include "cli/text_table.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

constexpr size_t most_listed_compilations = 12;

std::string format_time(int64_t time_ns) {
  constexpr double second_ns = 1e9;
  return fmt::format("{:.3f}s", static_cast<double>(time_ns) / second_ns);
}

std::string format_time(std::optional<int64_t> time_ns) {
  return time_ns ? format_time(*time_ns) : "";
}

bool any_has(std::span<const Compilation> compilations, std::optional<int64_t> Compilation::*time) {
  return std::ranges::any_of(compilations,
                             [&](const Compilation& one) { return (one.*time).has_value(); });
}

}  // namespace

void print_compilations(const AnnotationReport& report, Page& page) {
  using Kind = TextTable::Kind;
  const std::vector<Compilation>& all = report.annotation.compilations;
  const size_t count =
      std::min(all.size(), report.folding.is_off ? SIZE_MAX : most_listed_compilations);
  const auto shown = std::span(all).first(count);
  const Wholes wholes = report.wholes();

  TextTable table;
  for (const char* title : {"Self", "Samples", "Total"}) {
    table.add_column({title});
  }
  table.add_column({"Kind", Kind::text});
  table.add_column({.title = "Id", .expendability = 1});
  table.add_column({"Address", Kind::verbatim});
  table.add_column({.title = "Bytes", .expendability = 2});
  table.add_column({any_has(shown, &Compilation::created_ns) ? "Created" : ""});
  table.add_column({"Sampled", Kind::verbatim});
  table.add_column({any_has(shown, &Compilation::retired_ns) ? "Retired" : ""});

  for (const Compilation& one : shown) {
    const CodeBlob& blob = *one.blob;
    const double share = one.self.front().share_of(wholes.self.front());
    table.add_row({{format_share(share), style_of_share(share)},
                   {format_count(one.self.front().samples), Style::faint},
                   {format_share(one.total.front().share_of(wholes.calls.front()))},
                   {describe_kind(blob) + (one.function ? "" : " (no code)")},
                   {blob.compile_id != 0 ? std::to_string(blob.compile_id) : "", Style::faint},
                   {fmt::format("{:#x}", blob.range.start.value), Style::faint},
                   {format_count(blob.range.size()), Style::faint},
                   {format_time(one.created_ns)},
                   {format_time(one.first_sample_ns) + ".." + format_time(one.last_sample_ns)},
                   {format_time(one.retired_ns)}});
  }

  page.skip_line();
  table.print(page.output());
  if (const size_t hidden = all.size() - count) {
    page.print(page.line().add(fmt::format("and {} more (--all shows all)", hidden), Style::faint));
  }
}

}  // namespace hotlens::cli
