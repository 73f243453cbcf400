#include "analysis/tier_table.h"

#include "analysis/annotation/location_costs.h"
#include "analysis/code_category.h"

namespace hotlens {
namespace {

// Code of C1 that gathers a profile is waiting for C2. Its tier 1 is final.
std::string_view tier_of(const Profile& profile, const Location& location) {
  const Code& code = profile.codes[location.code];
  const BlobPlace* place = place_of(code, location);

  if (place != nullptr && place->blob->kind == BlobKind::c1 && place->blob->level > 1) {
    return "c1, profiling";
  }
  return code.name() == jvm_module_name ? "libjvm" : name_of(category_of(profile, location));
}

}  // namespace

CostTable tier_table(const Selection& selection) {
  const Profile& profile = selection.profile();
  const LocationCosts costs(selection);
  const std::vector<Cost> nothing(selection.measures().size());

  std::vector<Label> labels;
  HashMap<std::string_view, size_t> rows;
  CostMatrix sums(0, nothing.size());

  // The stack of a sample whose frames are all folded away is a bare root.
  for (const auto& [stack, measure, cost] : costs.stacks()) {
    const std::string_view tier =
        profile.stacks.is_root(stack)
            ? name_of(CodeCategory::unknown)
            : tier_of(profile, profile.locations[profile.stacks.key(stack)]);

    const auto [row, is_new] = rows.try_emplace(tier, labels.size());
    if (is_new) {
      labels.push_back({std::string(tier)});
      sums.append(nothing);
    }
    sums.at(row->second, measure) += cost;
  }

  CostTable table = make_sorted_table(std::move(labels), sums, sums, SortOrder::self);
  table.has_total = false;
  return table;
}

}  // namespace hotlens
