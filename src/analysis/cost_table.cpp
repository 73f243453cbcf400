#include "analysis/cost_table.h"

#include <algorithm>

namespace hotlens {

bool costs_more(CostRow left, CostRow right) {
  const auto amount = [](const Cost& cost) { return std::pair(cost.weight, cost.samples); };
  return std::ranges::lexicographical_compare(right, left, {}, amount, amount);
}

CostTable make_sorted_table(std::vector<Label> labels, const CostMatrix& self,
                            const CostMatrix& total, SortOrder order) {
  std::vector<Key> keys;
  for (Key key = 0; key < labels.size(); ++key) {
    if (has_samples(self[key]) || has_samples(total[key])) {
      keys.push_back(key);
    }
  }

  const CostMatrix& first = order == SortOrder::self ? self : total;
  const CostMatrix& second = order == SortOrder::self ? total : self;
  std::ranges::stable_sort(keys, [&](Key left, Key right) {
    for (const CostMatrix* costs : {&first, &second}) {
      if (costs_more((*costs)[left], (*costs)[right]) ||
          costs_more((*costs)[right], (*costs)[left])) {
        return costs_more((*costs)[left], (*costs)[right]);
      }
    }
    return labels[left].name < labels[right].name;
  });

  CostTable table(std::move(labels), self.columns());
  for (const Key key : keys) {
    table.add_row({key}, self[key], total[key]);
  }
  return table;
}

}  // namespace hotlens
