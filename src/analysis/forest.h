// Call trees that are looked at as one, such as those of the two sides of a comparison.
#pragma once

#include <cmath>

#include "analysis/call_tree.h"

namespace hotlens {

struct Forest {
  struct Member {
    const CallTree* tree = nullptr;
    uint32_t first_column = 0;  // Where the costs of its measures are added.

    // By the tree's key: the key that all members share. Empty if they are the same.
    std::span<const Key> shared_keys;

    double weight_scale = 1;

    Key key(CallTree::Node node) const {
      return shared_keys.empty() ? tree->key(node) : shared_keys[tree->key(node)];
    }

    void add(CostRow costs, std::span<Cost> sums) const {
      for (size_t measure = 0; measure < costs.size(); ++measure) {
        const auto [samples, weight] = costs[measure];
        sums[first_column + measure] +=
            {samples, weight_scale == 1 ? weight : std::llround(weight_scale * weight)};
      }
    }
  };

  static Forest of(const CallTree& tree) { return {{{&tree}}, tree.measure_count()}; }

  std::vector<Member> members;
  size_t columns = 0;
};

}  // namespace hotlens
