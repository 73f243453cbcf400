// The answer with the hottest stretches of machine code.
#include "analysis/annotation/regions.h"

#include <fmt/core.h>

#include "views/routes.h"

namespace hotlens::views {
namespace {

constexpr size_t most_regions = 2000;

// More than any region has, so that none is decoded.
constexpr double unreachable_share = 2;

Json describe_region(const Region& region, const Catalog& catalog, size_t run) {
  return {{"function", describe_function(catalog, catalog.key_of(run, region.function))},
          {"kind", name_of(region.category)},
          {"start", region.range ? fmt::format("{:x}", region.range->start.value) : ""},
          {"bytes", region.range ? region.range->size() : 0},
          {"version", ""},
          {"self", describe_cost(region.self.front())}};
}

}  // namespace

Json answer_regions(const Stage& stage, const Query& query) {
  const auto scene = stage.scene(query);
  const Scene::Part& part = scene->parts().front();
  const LocationCosts costs(part.selection);
  CodeImages images(part.selection.loaded().modules);
  const Regions found = find_regions(costs, images, {.least_share = unreachable_share});

  Json kinds = Json::array();
  for (const CategoryShare& category : found.categories) {
    if (category.self.front().samples != 0) {
      kinds.push_back(
          {{"name", name_of(category.subject)}, {"self", describe_cost(category.self.front())}});
    }
  }

  Json regions = Json::array();
  size_t count = 0;
  for (const Region& region : found.regions) {
    if (region.self.front().samples != 0 && ++count <= most_regions) {
      regions.push_back(describe_region(region, stage.catalog(), part.run));
    }
  }

  return {{"column", describe_column(column_of(part.selection.measures().front()))},
          {"kinds", std::move(kinds)},
          {"regions", std::move(regions)},
          {"regionCount", count},
          {"compilations", Json::array()}};
}

}  // namespace hotlens::views
