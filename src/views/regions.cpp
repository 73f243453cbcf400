// The answer with the hottest stretches of machine code.
#include "analysis/annotation/regions.h"

#include <fmt/core.h>

#include "support/terminal.h"
#include "views/code_versions.h"
#include "views/routes.h"

namespace hotlens::views {
namespace {

constexpr size_t most_regions = 2000;

// More than any region has, so that none is decoded.
constexpr double unreachable_share = 2;

Json describe_region(const Region& region, const Catalog& catalog, size_t run) {
  Json function = describe_function(catalog, catalog.key_of(run, region.function));

  // A codelet of the interpreter runs many methods, and is none of them.
  const bool is_codelet = region.blob != nullptr && region.blob->kind == BlobKind::interpreter;
  if (is_codelet) {
    function["name"] = printable(region.blob->name);
    function["address"] = fmt::format("{:#x}", region.blob->range.start.value);
  }

  return {{"function", std::move(function)},
          {"kind", name_of(region.category)},
          {"start", region.range ? fmt::format("{:x}", region.range->start.value) : ""},
          {"bytes", region.range ? region.range->size() : 0},
          {"version", region.blob != nullptr && !is_codelet ? version_id(*region.blob) : ""},
          {"self", describe_cost(region.self.front())}};
}

Json describe_hottest_compilations(const LocationCosts& costs, const Catalog& catalog, size_t run) {
  BlobList blobs;
  std::vector<FunctionId> functions;

  for (const SampledBlobs blob_costs(costs); const auto& entry : blob_costs.all()) {
    if (entry.blob->is_compilation() && entry.function && entry.self.front().samples != 0 &&
        blobs.size() < most_regions) {
      blobs.push_back(entry.blob);
      functions.push_back(*entry.function);
    }
  }

  Json compilations = Json::array();
  for (Json& version : describe_blobs(blobs, costs)) {
    const Key key = catalog.key_of(run, functions[compilations.size()]);
    compilations.push_back(
        {{"function", describe_function(catalog, key)}, {"version", std::move(version)}});
  }
  return compilations;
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
          {"compilations", describe_hottest_compilations(costs, stage.catalog(), part.run)}};
}

}  // namespace hotlens::views
