#include "analysis/call_tree.h"

#include <algorithm>
#include <numeric>

#include "analysis/stack_mapping.h"

namespace hotlens {

CallTree::CallTree(const Selection& selection, Grouping grouping)
    : keys_(std::make_shared<FrameKeys>(selection, grouping)) {
  add_roots();
  const std::vector<Node> node_of_stack = add_stacks(selection);
  add_costs(selection, [&](StackId stack) { return node_of_stack[stack]; });

  index_children();
  for (Node node = 0; node < size(); ++node) {
    const auto first = children_.begin() + child_starts_[node];
    const auto last = children_.begin() + child_starts_[node + 1];
    if (last - first > 1) {
      std::ranges::sort(first, last, {}, [this](Node child) { return key(child); });
    }
  }
}

CallTree::CallTree(const Selection& selection, const CallPaths& paths)
    : keys_(paths.keys()), paths_(&paths) {
  add_roots();
  add_paths(selection);
  add_costs(selection, [this](StackId stack) { return node_of(stack); });
  index_children();
}

void CallTree::add_roots() {
  for (Node root = 0; root < stack_end_count; ++root) {
    nodes_.push_back({PrefixTree::no_parent, root});
  }
}

std::vector<CallTree::Node> CallTree::add_stacks(const Selection& selection) {
  PrefixTree merged(stack_end_count);

  const auto extend = [&](Node node, LocationId location) {
    for (const Key key : keys_->keys_of(location)) {
      if (!selection.collapses_recursion() || merged.is_root(node) || key != merged.key(node)) {
        node = merged.child(node, key);
      }
    }
    return node;
  };
  std::vector<Node> node_of_stack = map_selected_stacks(selection, extend);

  merged.freeze();
  nodes_.reserve(merged.size());
  for (Node node = stack_end_count; node < merged.size(); ++node) {
    nodes_.push_back({merged.parent(node), merged.key(node)});
  }
  return node_of_stack;
}

// A frame that is not shown passes its samples and its children on to its parent.
void CallTree::add_paths(const Selection& selection) {
  const PrefixTree& paths = paths_->nodes();
  const std::vector<uint8_t> is_needed =
      find_needed(selection, paths, [this](StackId stack) { return paths_->node_of(stack); });

  kinds_.assign(stack_end_count, FrameKind::incomplete);
  kinds_[complete_root] = FrameKind::unknown;
  nodes_.reserve(paths.size());
  kinds_.reserve(paths.size());

  const auto extend = [&](Node above, uint32_t step_index) -> Node {
    const CallPaths::Step& step = paths_->steps()[step_index];
    if (selection.is_folded(step.function) || (step.is_inlined && !selection.shows_inlines()) ||
        (selection.collapses_recursion() && step.key == key(above))) {
      return above;
    }

    nodes_.push_back({above, step.key});
    kinds_.push_back(step.kind);
    return size() - 1;
  };
  node_of_path_ = map_nodes(
      paths, [&](Node path) { return is_needed[path] != 0; }, extend);
}

template <typename NodeOf>
void CallTree::add_costs(const Selection& selection, NodeOf node_of_stack) {
  self_rows_.resize(size());

  uint32_t last_row = 0;
  selection.for_each_stack([&](StackId stack, size_t, Cost) {
    uint32_t& row = self_rows_[node_of_stack(stack)];
    row = row != 0 ? row : ++last_row;
  });

  self_ = CostMatrix(last_row + 1, selection.measures().size());
  selection.for_each_stack([&](StackId stack, size_t measure, Cost cost) {
    self_.at(self_rows_[node_of_stack(stack)], measure) += cost;
  });
}

// Counts, then fills each node's run of children from its end.
void CallTree::index_children() {
  child_starts_.assign(size() + 1, 0);
  for (Node node = stack_end_count; node < size(); ++node) {
    ++child_starts_[parent(node)];
  }
  std::partial_sum(child_starts_.begin(), child_starts_.end(), child_starts_.begin());

  children_.resize(size() - stack_end_count);
  for (Node node = size() - 1; !is_root(node); --node) {
    children_[--child_starts_[parent(node)]] = node;
  }
}

const CostMatrix& CallTree::total_costs() const {
  return totals_->get([this] {
    CostMatrix totals(size(), measure_count());

    for (Node node = size(); node-- > 0;) {
      totals.add(node, self_costs(node));
      if (!is_root(node)) {
        totals.add(parent(node), totals[node]);
      }
    }
    return totals;
  });
}

}  // namespace hotlens
