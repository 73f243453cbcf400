// Maps the stacks of a profile to the nodes of another tree.
#pragma once

#include <numeric>
#include <vector>

#include "analysis/selection.h"

namespace hotlens {

// By node of `tree`: whether a selected stack passes through it or ends in it.
template <typename NodeOf>
std::vector<uint8_t> find_needed(const Selection& selection, const PrefixTree& tree,
                                 NodeOf node_of_stack) {
  std::vector<uint8_t> is_needed(tree.size());
  selection.for_each_stack(
      [&](StackId stack, size_t, Cost) { is_needed[node_of_stack(stack)] = 1; });

  for (PrefixTree::Node node = tree.size() - 1; !tree.is_root(node); --node) {
    is_needed[tree.parent(node)] |= is_needed[node];
  }
  return is_needed;
}

// By node of `tree`, whose roots are those of stacks and map to themselves. Any other node maps to
// extend(what its parent maps to, its key), so it costs one step however deep it is. Those that
// are not needed are left out.
template <typename IsNeeded, typename Extend>
std::vector<PrefixTree::Node> map_nodes(const PrefixTree& tree, IsNeeded is_needed, Extend extend) {
  std::vector<PrefixTree::Node> mapped(tree.size());
  std::iota(mapped.begin(), mapped.begin() + stack_end_count, 0);

  for (PrefixTree::Node node = stack_end_count; node < tree.size(); ++node) {
    if (is_needed(node)) {
      mapped[node] = extend(mapped[tree.parent(node)], tree.key(node));
    }
  }
  return mapped;
}

// By StackId, for the selected stacks and their callers. The keys are locations.
template <typename Extend>
std::vector<PrefixTree::Node> map_selected_stacks(const Selection& selection, Extend extend) {
  const StackTree& stacks = selection.profile().stacks;
  const std::vector<uint8_t> is_needed = find_needed(selection, stacks, std::identity());

  return map_nodes(
      stacks, [&](StackId stack) { return is_needed[stack] != 0; }, extend);
}

}  // namespace hotlens
