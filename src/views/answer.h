// The pieces that the answers to the page are made of. web/src/api.ts declares their shapes.
#pragma once

#include <nlohmann/json.hpp>

#include "analysis/units.h"
#include "views/json_text.h"
#include "views/scene.h"

namespace hotlens::views {

using Json = nlohmann::json;

// `[samples, weight]`, and a list of those.
Json describe_cost(Cost cost);
Json describe_costs(CostRow costs);

Json describe_column(const Column& column);
Json describe_columns(const Scene& scene);
Json describe_function(const Catalog& catalog, Key key);

// Lists each function once, for an answer that names the same ones many times.
class FunctionList {
 public:
  explicit FunctionList(const Catalog& catalog) : catalog_(catalog) {}

  uint32_t index_of(Key key);
  Json take() { return std::move(functions_); }

 private:
  const Catalog& catalog_;
  HashMap<Key, uint32_t> indexes_;
  Json functions_ = Json::array();
};

}  // namespace hotlens::views
