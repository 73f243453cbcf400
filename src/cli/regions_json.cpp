// The regions as JSON: all that have a sample, and no margins.
#include <numeric>

#include "cli/listing/listing_json.h"
#include "cli/regions_formats.h"

namespace hotlens::cli {
namespace {

Json with_costs(Json fields, CostRow self, std::span<const Measure> measures) {
  fields["share"] = self.front().share_of(measures.front().total);
  fields["self"] = self.front().samples;
  fields["self_costs"] = describe_costs(self, measures);
  return fields;
}

Json describe_head(const RegionsReport& report) {
  const std::vector<Measure>& measures = report.selection.measures();
  Json functions = Json::array();
  Json kinds = Json::array();

  for (const auto& [id, self] : report.found.functions) {
    const Function& function = report.selection.resolution().functions[id];
    functions.push_back(with_costs(
        {{"name", function.name}, {"module", report.module_of(function.code)}}, self, measures));
  }
  for (const CategoryShare& category : report.found.categories) {
    Json& kind = kinds.emplace_back(
        with_costs({{"kind", name_of(category.subject)}}, category.self, measures));
    for (const auto& [module, self] : category.modules) {
      kind["modules"].push_back(with_costs({{"module", module}}, self, measures));
    }
  }

  return {{"samples", measures.front().total.samples},
          {"unattributed", report.found.unattributed.front().samples},
          {"events", describe_events(measures)},
          {"notes", report.found.listing.caveats},
          {"kinds", std::move(kinds)},
          {"functions", std::move(functions)},
          {"loops", describe_loops(
                        report.found.listing, [](Site) { return true; }, measures)}};
}

void print_region(const RegionsReport& report, const Region& region, Output& output) {
  Json fields = {{"name", report.name_of(region)},
                 {"module", report.module_of(region.code)},
                 {"kind", name_of(region.category)},
                 {"start", region.range ? Json(region.range->start.value) : Json()},
                 {"end", region.range ? Json(region.range->end.value) : Json()}};
  if (region.blob != nullptr) {
    fields["blob"] = describe_blob(*region.blob);
  }
  if (region.is_hot && !report.image_of(region).image) {
    fields["missing"] = report.image_of(region).missing.cause;
  }

  std::vector<Site> sites(region.sites.size());
  std::iota(sites.begin(), sites.end(), region.sites.first);

  output.write(opening_of(with_costs(std::move(fields), region.self, report.selection.measures())));
  print_instructions(report.found.listing, sites, report.selection.measures(), output);
  output.write("}");
}

}  // namespace

void print_regions_json(const RegionsReport& report, Output& output) {
  output.write(opening_of(describe_head(report)));
  output.write(",\n\"regions\":[");

  for (const Region& region : report.found.regions) {
    output.write(&region == report.found.regions.data() ? "\n" : ",\n");
    print_region(report, region, output);
  }
  output.write("]}\n");
}

}  // namespace hotlens::cli
