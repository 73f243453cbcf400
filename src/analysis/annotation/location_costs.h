// The cost of each sampled address.
#pragma once

#include "analysis/selection.h"

namespace hotlens {

class LocationCosts {
 public:
  static constexpr LocationId no_location = UINT32_MAX;

  // The samples that share one stack.
  struct SampledStack {
    StackId stack;  // Without the frames at its leaf end that are folded away.
    uint32_t measure;
    Cost cost;
  };

  explicit LocationCosts(const Selection& selection);

  const Selection& selection() const { return selection_; }
  const std::vector<SampledStack>& stacks() const { return stacks_; }

  // The samples that landed on a location.
  CostRow self(LocationId location) const { return self_[location]; }

  // By FunctionId: the samples that landed in its machine code, whatever was inlined there.
  CostMatrix self_by_function() const;

  // By LocationId: whether a selected stack passes through it or ends in it.
  std::vector<bool> reached_locations() const;

 private:
  const Selection& selection_;
  std::vector<SampledStack> stacks_;
  CostMatrix self_;
};

// The cost of all selected samples, by measure.
std::vector<Cost> totals_of(std::span<const Measure> measures);

// The locations of one piece of code are consecutive.
std::pair<LocationId, LocationId> locations_of(const Profile& profile, CodeId code);

}  // namespace hotlens
