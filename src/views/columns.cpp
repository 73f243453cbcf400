#include "views/columns.h"

#include <algorithm>
#include <cmath>

namespace hotlens::views {
namespace {

// Large enough for rounding not to show, and small enough for JavaScript's numbers.
constexpr double common_total = 1e11;

Column column_of_side(diff::Side side, std::span<const ScenePart> parts, bool is_per_second) {
  Column column = {.name = side == diff::Side::after ? "after" : "before",
                   .is_per_second = is_per_second};
  double amounts = 0;

  for (const ScenePart& part : parts) {
    if (part.side != side) {
      continue;
    }

    column.unit = part.selection.measures().front().unit;
    if (part.has_samples()) {
      const auto weight = static_cast<double>(part.total().weight);
      const uint64_t duration_ns = diff::Run{side, &part.selection, 0, part.time}.duration_ns();

      ++column.runs;
      column.total += {part.total().samples,
                       static_cast<uint64_t>(std::llround(weight * weight_scale_of(part, parts)))};
      amounts += is_per_second ? weight * 1e9 / std::max<uint64_t>(duration_ns, 1) : weight;
    }
  }

  if (column.runs != 0) {
    column.amount_per_weight = amounts / column.runs / column.total.weight;
  }
  return column;
}

}  // namespace

Column column_of(const Measure& measure) {
  return {measure.name, measure.unit, measure.total, 1};
}

std::vector<Column> columns_of(std::span<const ScenePart> parts, bool compares_per_second) {
  if (parts.size() > 1) {
    return {column_of_side(diff::Side::after, parts, compares_per_second),
            column_of_side(diff::Side::before, parts, compares_per_second)};
  }

  std::vector<Column> columns;
  for (const Measure& measure : parts.front().selection.measures()) {
    columns.push_back(column_of(measure));
  }
  return columns;
}

double weight_scale_of(const ScenePart& part, std::span<const ScenePart> parts) {
  const bool has_company = std::ranges::count(parts, part.side, &ScenePart::side) > 1;
  return has_company && part.has_samples() ? common_total / part.total().weight : 1;
}

}  // namespace hotlens::views
