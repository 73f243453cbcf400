#include "analysis/diff/critical_values.h"

#include <cmath>
#include <numbers>

namespace hotlens::diff {

double critical_normal(double probability) {
  double low = 0;
  double high = 40;

  while (high - low > 1e-9) {
    const double middle = (low + high) / 2;
    (std::erfc(middle / std::numbers::sqrt2) > probability ? low : high) = middle;
  }
  return low;
}

double critical_student(double probability, size_t degrees_of_freedom) {
  if (degrees_of_freedom == 1) {
    return 1 / std::tan(probability * std::numbers::pi / 2);
  }
  if (degrees_of_freedom == 2) {
    return std::sqrt(2 / (probability * (2 - probability)) - 2);
  }

  // Peizer and Pratt's normal approximation, solved for t.
  const auto degrees = static_cast<double>(degrees_of_freedom);
  const double scaled = critical_normal(probability) / (degrees - 2.0 / 3 + 0.1 / degrees);
  return std::sqrt(degrees * std::expm1(scaled * scaled * (degrees - 5.0 / 6)));
}

}  // namespace hotlens::diff
