#include "analysis/diff/steady_rows.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace hotlens::diff {
namespace {

// As logarithms of ratios.
constexpr double usual_machine_noise = 0.1;
constexpr double far_from_equal = 0.25;
constexpr double close_enough = 0.02;

constexpr double close_standard_errors = 2.5;
constexpr double notable_share = 0.05;

// Of two in the middle, the one that has changed less. The witnesses are sorted.
double median(std::span<const Witness> witnesses) {
  const double lower = witnesses[(witnesses.size() - 1) / 2].log_ratio;
  const double upper = witnesses[witnesses.size() / 2].log_ratio;
  return std::abs(lower) < std::abs(upper) ? lower : upper;
}

// Most rows may change together, as all below one caller do. A notable rest that costs what it did
// before is then no coincidence.
double typical_log_ratio(std::span<const Witness> witnesses) {
  std::vector<Witness> equal;
  double equal_share = 0;

  for (const Witness& witness : witnesses) {
    if (std::abs(witness.log_ratio) < usual_machine_noise) {
      equal.push_back(witness);
      equal_share += witness.share;
    }
  }

  const double of_all = median(witnesses);
  return std::abs(of_all) > far_from_equal && equal_share >= notable_share ? median(equal) : of_all;
}

}  // namespace

std::vector<uint32_t> find_steady_rows(std::vector<Witness> witnesses) {
  if (witnesses.empty()) {
    return {};
  }

  std::ranges::sort(witnesses, {}, &Witness::log_ratio);
  const double typical = typical_log_ratio(witnesses);

  std::erase_if(witnesses, [typical](const Witness& witness) {
    return std::abs(witness.log_ratio - typical) >
           std::max(close_standard_errors * witness.error, close_enough);
  });
  if (!std::ranges::all_of(witnesses, &Witness::wanders)) {
    std::erase_if(witnesses, [](const Witness& witness) { return witness.wanders; });
  }

  std::vector<uint32_t> rows;
  for (const Witness& witness : witnesses) {
    rows.push_back(witness.row);
  }
  return rows;
}

}  // namespace hotlens::diff
