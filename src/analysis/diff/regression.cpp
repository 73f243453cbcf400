#include "analysis/diff/regression.h"

#include <algorithm>
#include <tuple>

namespace hotlens::diff {

std::vector<Regression> find_regressions(const Comparison& comparison, double allowed_growth) {
  std::vector<Regression> found;

  if (comparison.whole.growth > allowed_growth) {
    found.push_back({nullptr, false, comparison.whole.growth});
  }
  for (const Comparison::Row& row : comparison.rows) {
    if (row.self.growth > allowed_growth) {
      found.push_back({&row.subject, true, row.self.growth});
    } else if (row.total.growth > allowed_growth) {
      found.push_back({&row.subject, false, row.total.growth});
    }
  }

  std::ranges::stable_sort(found, {}, [](const Regression& regression) {
    return std::tuple(regression.subject != nullptr, !regression.is_self, -regression.growth);
  });
  return found;
}

}  // namespace hotlens::diff
