#include "analysis/annotation/location_costs.h"

#include <algorithm>

namespace hotlens {
namespace {

bool is_folded(const Selection& selection, LocationId location) {
  return std::ranges::all_of(selection.frames_of(location), [&](const Frame& frame) {
    return selection.is_folded(frame.function);
  });
}

}  // namespace

LocationCosts::LocationCosts(const Selection& selection)
    : selection_(selection),
      self_(selection.profile().locations.size(), selection.measures().size()) {
  const Profile& profile = selection.profile();
  const StackTree& tree = profile.stacks;

  selection.for_each_stack([&](StackId stack, uint32_t measure, Cost cost) {
    stacks_.push_back({stack, measure, cost});
  });

  for (SampledStack& sampled : stacks_) {
    while (!tree.is_root(sampled.stack) && is_folded(selection, tree.key(sampled.stack))) {
      sampled.stack = tree.parent(sampled.stack);
    }
    if (!tree.is_root(sampled.stack)) {
      self_.at(tree.key(sampled.stack), sampled.measure) += sampled.cost;
    }
  }
}

CostMatrix LocationCosts::self_by_function() const {
  const Resolution& resolution = selection_.resolution();
  CostMatrix costs(resolution.functions.size(), self_.columns());

  for (LocationId location = 0; location < selection_.profile().locations.size(); ++location) {
    costs.add(resolution.frames_of(location).front().function, self_[location]);
  }
  return costs;
}

std::vector<bool> LocationCosts::reached_locations() const {
  const StackTree& tree = selection_.profile().stacks;
  std::vector<bool> is_seen(tree.size());
  std::vector<bool> is_reached(selection_.profile().locations.size());

  for (const SampledStack& sampled : stacks_) {
    for (StackId stack = sampled.stack; !tree.is_root(stack) && !is_seen[stack];
         stack = tree.parent(stack)) {
      is_seen[stack] = true;
      is_reached[tree.key(stack)] = true;
    }
  }
  return is_reached;
}

std::vector<Cost> totals_of(std::span<const Measure> measures) {
  std::vector<Cost> totals;

  for (const Measure& measure : measures) {
    totals.push_back(measure.total);
  }
  return totals;
}

std::pair<LocationId, LocationId> locations_of(const Profile& profile, CodeId code) {
  const auto first = std::ranges::lower_bound(profile.locations, code, {}, &Location::code);
  const auto last = std::ranges::upper_bound(profile.locations, code, {}, &Location::code);
  return {first - profile.locations.begin(), last - profile.locations.begin()};
}

}  // namespace hotlens
