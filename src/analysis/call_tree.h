// The selected stacks, merged by the keys of their frames. Tables, trees and exports all start
// here.
#pragma once

#include "analysis/frame_keys.h"

namespace hotlens {

class CallTree {
 public:
  using Node = PrefixTree::Node;
  static constexpr Node complete_root = 0;

  CallTree(const Selection& selection, Grouping grouping);

  // As in a StackTree, there is a root for each way that a walk can end.
  size_t size() const { return nodes_.size(); }
  bool is_root(Node node) const { return nodes_.is_root(node); }
  Node parent(Node node) const { return nodes_.parent(node); }
  Key key(Node node) const { return is_root(node) ? node : nodes_.key(node); }
  const std::vector<Label>& labels() const { return keys_.labels(); }

  // In the order of their keys.
  std::span<const Node> children(Node node) const {
    return {children_.data() + child_starts_[node], children_.data() + child_starts_[node + 1]};
  }

  // By node: the samples that end in it, and those that pass through it or end in it.
  size_t measure_count() const { return self_.columns(); }
  CostRow self_costs(Node node) const { return self_[self_rows_[node]]; }
  CostMatrix total_costs() const;

  // Depth first, without recursion: enter(node) comes before a node's children, leave(node) after.
  template <typename Enter, typename Leave>
  void walk(Node top, Enter enter, Leave leave) const {
    std::vector<std::pair<Node, std::span<const Node>>> path = {{top, children(top)}};
    enter(top);

    while (!path.empty()) {
      std::span<const Node>& unvisited = path.back().second;
      if (unvisited.empty()) {
        leave(path.back().first);
        path.pop_back();
        continue;
      }

      const Node child = unvisited.front();
      unvisited = unvisited.subspan(1);
      enter(child);
      path.emplace_back(child, children(child));
    }
  }

 private:
  std::vector<Node> add_stacks(const Selection& selection);
  void index_children();

  FrameKeys keys_;
  PrefixTree nodes_{stack_end_count};
  CostMatrix self_{0, 0};  // Most nodes have no samples of their own, and share the empty row zero.
  std::vector<uint32_t> self_rows_;
  std::vector<Node> children_;
  std::vector<uint32_t> child_starts_;
};

}  // namespace hotlens
