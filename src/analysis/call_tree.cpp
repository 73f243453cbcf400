#include "analysis/call_tree.h"

#include <algorithm>
#include <numeric>

namespace hotlens {

CallTree::CallTree(const Selection& selection, Grouping grouping) : keys_(selection, grouping) {
  const std::vector<Node> node_of_stack = add_stacks(selection);
  nodes_.freeze();
  index_children();

  const std::vector<Cost> no_costs(selection.measures().size());
  self_ = CostMatrix(1, no_costs.size());
  self_rows_.resize(size());

  uint32_t last_row = 0;
  selection.for_each_stack([&](StackId stack, size_t measure, Cost cost) {
    uint32_t& row = self_rows_[node_of_stack[stack]];
    if (row == 0) {
      row = ++last_row;
      self_.append(no_costs);
    }
    self_.at(row, measure) += cost;
  });
}

// Each stack costs one step beyond its parent, however deep it is.
std::vector<CallTree::Node> CallTree::add_stacks(const Selection& selection) {
  const StackTree& stacks = selection.profile().stacks;

  std::vector<uint8_t> is_needed(stacks.size());
  selection.for_each_stack([&](StackId stack, size_t, Cost) { is_needed[stack] = 1; });
  for (StackId stack = stacks.size() - 1; !stacks.is_root(stack); --stack) {
    is_needed[stacks.parent(stack)] |= is_needed[stack];
  }

  std::vector<Node> node_of_stack(stacks.size());
  std::iota(node_of_stack.begin(), node_of_stack.begin() + stack_end_count, 0);

  for (StackId stack = stack_end_count; stack < stacks.size(); ++stack) {
    if (is_needed[stack] == 0) {
      continue;
    }

    Node node = node_of_stack[stacks.parent(stack)];
    for (const Key key : keys_.keys_of(stacks.key(stack))) {
      if (!selection.collapses_recursion() || key != this->key(node)) {
        node = nodes_.child(node, key);
      }
    }
    node_of_stack[stack] = node;
  }
  return node_of_stack;
}

void CallTree::index_children() {
  // Count, then fill each node's run of children from its end.
  child_starts_.assign(size() + 1, 0);
  for (Node node = stack_end_count; node < size(); ++node) {
    ++child_starts_[parent(node)];
  }
  std::partial_sum(child_starts_.begin(), child_starts_.end(), child_starts_.begin());

  children_.resize(size() - stack_end_count);
  for (Node node = stack_end_count; node < size(); ++node) {
    children_[--child_starts_[parent(node)]] = node;
  }

  for (Node node = 0; node < size(); ++node) {
    const auto first = children_.begin() + child_starts_[node];
    const auto last = children_.begin() + child_starts_[node + 1];
    if (last - first > 1) {
      std::ranges::sort(first, last, {}, [this](Node child) { return nodes_.key(child); });
    }
  }
}

CostMatrix CallTree::total_costs() const {
  CostMatrix totals(size(), measure_count());

  for (Node node = size(); node-- > 0;) {
    totals.add(node, self_costs(node));
    if (!is_root(node)) {
      totals.add(parent(node), totals[node]);
    }
  }
  return totals;
}

}  // namespace hotlens
