#include "views/answer.h"

namespace hotlens::views {

Json describe_cost(Cost cost) {
  return Json::array({cost.samples, cost.weight});
}

Json describe_costs(CostRow costs) {
  Json list = Json::array();
  for (const Cost cost : costs) {
    list.push_back(describe_cost(cost));
  }
  return list;
}

Json describe_column(const Column& column) {
  return {{"name", column.name},
          {"unit", unit_name(column.unit)},
          {"total", describe_cost(column.total)},
          {"runs", column.runs},
          {"amountPerWeight", column.amount_per_weight},
          {"isPerSecond", column.is_per_second}};
}

Json describe_columns(const Scene& scene) {
  Json columns = Json::array();

  for (const Column& column : scene.columns()) {
    columns.push_back(describe_column(column));
  }
  return {{"list", std::move(columns)}, {"isComparison", scene.is_comparison()}};
}

Json describe_function(const Catalog& catalog, Key key) {
  const Catalog::Entry& entry = catalog[key];
  Json function = {{"key", key}, {"name", entry.name}, {"module", entry.module}};

  if (entry.namesakes != 0) {
    function["namesakes"] = entry.namesakes;
  }
  return function;
}

uint32_t FunctionList::index_of(Key key) {
  const auto [found, is_new] = indexes_.try_emplace(key, functions_.size());
  if (is_new) {
    functions_.push_back(describe_function(catalog_, key));
  }
  return found->second;
}

}  // namespace hotlens::views
