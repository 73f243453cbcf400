// The figures that come from dividing one event by another, such as instructions per cycle.
#pragma once

#include <optional>
#include <span>

#include "analysis/event_choice.h"

namespace hotlens {

struct Ratio {
  std::string name;
  size_t numerator = 0;  // Indexes of measures.
  size_t denominator = 0;
  bool is_share = false;

  // Empty if the divisor has too few samples for the quotient to be more than noise.
  std::optional<double> of(CostRow costs) const;
};

std::vector<Ratio> find_ratios(std::span<const Measure> measures);

}  // namespace hotlens
