// The answer with the visible rows of a table.
#include <algorithm>

#include "support/error.h"
#include "support/text.h"
#include "views/routes.h"
#include "views/table.h"

namespace hotlens::views {
namespace {

constexpr uint64_t default_rows = 100;
constexpr uint64_t most_rows = 50'000;

template <typename Value>
void sort_by(std::vector<uint32_t>& rows, bool is_ascending, Value value_of) {
  std::vector<std::pair<decltype(value_of(0)), uint32_t>> entries;
  for (const uint32_t row : rows) {
    entries.emplace_back(value_of(row), row);
  }

  std::ranges::stable_sort(entries, [is_ascending](const auto& left, const auto& right) {
    return is_ascending ? left.first < right.first : right.first < left.first;
  });
  std::ranges::transform(entries, rows.begin(), [](const auto& entry) { return entry.second; });
}

// `order` is `name`, `detail`, or `self` or `total` with `:COLUMN` or `:change`. Without one, the
// table has the order of `report` or `diff`.
void sort_rows(const Scene& scene, const Table& table, std::string_view order, bool is_ascending,
               std::vector<uint32_t>& rows) {
  const std::string_view field = take_until(order, ':');
  const bool is_cost = field == "self" || field == "total";
  const CostMatrix& costs = field == "self" ? table.costs().self : table.costs().total;
  const std::vector<Column>& columns = scene.columns();
  const std::optional<size_t> column = parse_integer<size_t>(order);

  if (field == "name") {
    sort_by(rows, is_ascending, [&](size_t row) { return std::string_view(table.name(row)); });
  } else if (field == "detail") {
    sort_by(rows, is_ascending, [&](size_t row) { return table.detail(row); });
  } else if (is_cost && order == "change" && scene.is_comparison()) {
    sort_by(rows, is_ascending, [&](size_t row) {
      return costs[row][0].share_of(columns[0].total) - costs[row][1].share_of(columns[1].total);
    });
  } else if (is_cost && column && *column < costs.columns()) {
    sort_by(rows, is_ascending, [&](size_t row) {
      return std::pair(costs[row][*column].weight, costs[row][*column].samples);
    });
  } else if (!field.empty()) {
    throw Error::usage("sort: this table has no such column");
  }
}

}  // namespace

Json answer_table(const Stage& stage, const Query& query) {
  const auto scene = stage.scene(query);
  const std::string by = query.text("by");
  const auto make = scene->is_comparison() ? make_comparison_table : make_run_table;
  const auto table = scene->tables().get(by, [&] { return make(stage, *scene, by); });

  const std::string search = query.text("search");
  std::vector<uint32_t> rows;
  for (uint32_t row = 0; row < table->size(); ++row) {
    if (holds_text(table->name(row), search)) {
      rows.push_back(row);
    }
  }
  sort_rows(*scene, *table, query.text("sort"), query.flag("ascending"), rows);

  const size_t offset = std::min(query.number_or("offset", 0, UINT32_MAX), rows.size());
  const size_t end =
      std::min(offset + query.number_or("count", default_rows, most_rows), rows.size());
  Json shown = Json::array();
  for (size_t position = offset; position < end; ++position) {
    shown.push_back(table->describe(rows[position]));
  }

  return {{"columns", describe_columns(*scene)},
          {"hasTotal", table->costs().has_total},
          {"count", rows.size()},
          {"offset", offset},
          {"rows", std::move(shown)}};
}

}  // namespace hotlens::views
