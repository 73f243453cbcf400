#include "sources/text/folded_period.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <vector>

namespace hotlens::text {
namespace {

// Below that of any usual rate, in cycles or in nanoseconds.
constexpr uint64_t least_period = 50'000;

// Samples fall in many rare stacks and a few common ones, so most of their counts are small.
constexpr size_t enough_lines = 20;
constexpr uint64_t most_samples_of_a_stack = 1'000'000'000;

}  // namespace

uint32_t FoldedPeriod::samples_in(uint64_t count) const {
  return std::clamp<uint64_t>((count + size / 2) / size, 1, UINT32_MAX);
}

FoldedPeriod find_period(std::span<const uint64_t> counts) {
  // A clock has one period. Counts of samples would not have so large a common factor.
  const uint64_t factor =
      std::accumulate(counts.begin(), counts.end(), uint64_t{0}, std::gcd<uint64_t, uint64_t>);
  if (counts.size() > 2 && factor >= least_period) {
    return {factor};
  }

  std::vector<uint64_t> large;
  std::ranges::copy_if(counts, std::back_inserter(large),
                       [](uint64_t count) { return count >= least_period; });

  const bool are_most_large = counts.size() >= enough_lines && 2 * large.size() > counts.size();
  if (large.empty() || (!are_most_large && std::ranges::max(large) <= most_samples_of_a_stack)) {
    return {};
  }

  // The rare stacks have one sample each. Too long a period only makes `diff` more careful, so
  // this passes over the short ones with which the kernel starts.
  const auto quartile = large.begin() + large.size() / 4;
  std::nth_element(large.begin(), quartile, large.end());
  return {*quartile, true};
}

}  // namespace hotlens::text
