// Sums the costs of a call tree by keys, so that a sample counts once however deep the recursion.
#pragma once

#include "analysis/call_tree.h"

namespace hotlens {

// keys_of(node, use) calls use(key) for each key that the node counts towards. The total of a node
// is what the walk has passed between entering and leaving it.
template <typename KeysOf>
CostMatrix sum_totals(const CallTree& tree, size_t key_count, KeysOf keys_of) {
  CostMatrix totals(key_count, tree.measure_count());
  CostMatrix passed(1, tree.measure_count());
  std::vector<uint32_t> open(key_count);

  const auto enter = [&](CallTree::Node node) {
    keys_of(node, [&](Key key) {
      if (open[key]++ == 0) {
        totals.subtract(key, passed[0]);
      }
    });
    if (tree.has_self_costs(node)) {
      passed.add(0, tree.self_costs(node));
    }
  };
  const auto leave = [&](CallTree::Node node) {
    keys_of(node, [&](Key key) {
      if (--open[key] == 0) {
        totals.add(key, passed[0]);
      }
    });
  };

  for (CallTree::Node root = 0; root < stack_end_count; ++root) {
    tree.walk(root, enter, leave);
  }
  return totals;
}

}  // namespace hotlens
