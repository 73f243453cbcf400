// Tells whether the counts of folded stacks are samples or sums of periods, as those of
// stackcollapse-perf.pl are. Taken for samples, sums would seem far more precise than they are.
#pragma once

#include <cstdint>
#include <span>

namespace hotlens::text {

struct FoldedPeriod {
  uint64_t size = 1;
  bool is_guess = false;

  uint32_t samples_in(uint64_t count) const;
};

FoldedPeriod find_period(std::span<const uint64_t> counts);

}  // namespace hotlens::text
