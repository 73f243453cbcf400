// The selected stacks, merged by the keys of their frames. Tables, trees and exports all start
// here.
#pragma once

#include "analysis/call_paths.h"
#include "support/lazy.h"

namespace hotlens {

class CallTree {
 public:
  using Node = PrefixTree::Node;
  static constexpr Node complete_root = 0;

  // The children of a node have different keys, and are in their order.
  CallTree(const Selection& selection, Grouping grouping);

  // Much faster, but a node may have several children with one key. Only this tree knows the kinds
  // of its frames and the nodes of stacks. `paths` must outlive it.
  CallTree(const Selection& selection, const CallPaths& paths);

  // As in a StackTree, there is a root for each way that a walk can end, and parents come first.
  size_t size() const { return nodes_.size(); }
  bool is_root(Node node) const { return parent(node) == PrefixTree::no_parent; }
  Node parent(Node node) const { return nodes_[node].parent; }
  Key key(Node node) const { return nodes_[node].key; }
  FrameKind kind(Node node) const { return kinds_.empty() ? FrameKind::unknown : kinds_[node]; }
  const std::vector<Label>& labels() const { return keys_->labels(); }

  Node node_of(StackId stack) const { return node_of_path_[paths_->node_of(stack)]; }

  std::span<const Node> children(Node node) const {
    return {children_.data() + child_starts_[node], children_.data() + child_starts_[node + 1]};
  }

  // By node: the samples that end in it, and those that pass through it or end in it.
  size_t measure_count() const { return self_.columns(); }
  bool has_self_costs(Node node) const { return self_rows_[node] != 0; }
  CostRow self_costs(Node node) const { return self_[self_rows_[node]]; }
  const CostMatrix& total_costs() const;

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
  struct Entry {
    Node parent = 0;
    Key key = 0;
  };

  void add_roots();
  std::vector<Node> add_stacks(const Selection& selection);
  void add_paths(const Selection& selection);
  void index_children();

  template <typename NodeOf>
  void add_costs(const Selection& selection, NodeOf node_of_stack);

  std::shared_ptr<const FrameKeys> keys_;
  std::vector<Entry> nodes_;
  std::vector<Node> children_;
  std::vector<uint32_t> child_starts_;

  const CallPaths* paths_ = nullptr;
  std::vector<Node> node_of_path_;
  std::vector<FrameKind> kinds_;

  CostMatrix self_{0, 0};  // Most nodes have no samples of their own, and share the empty row zero.
  std::vector<uint32_t> self_rows_;
  std::unique_ptr<Lazy<CostMatrix>> totals_ = std::make_unique<Lazy<CostMatrix>>();
};

}  // namespace hotlens
