#include "analysis/branches.h"

#include <algorithm>

#include "analysis/cost_table.h"

namespace hotlens {
namespace {

using Node = CallTree::Node;

// The root of whole stacks has samples of its own only if all their frames were folded away.
std::vector<Node> tops_of(const CallTree& tree) {
  const std::span<const Node> entries = tree.children(CallTree::complete_root);
  std::vector<Node> tops = tree.has_self_costs(CallTree::complete_root)
                               ? std::vector{CallTree::complete_root}
                               : std::vector(entries.begin(), entries.end());

  for (Node root = 1; root < stack_end_count; ++root) {
    if (has_samples(tree.total_costs()[root])) {
      tops.push_back(root);
    }
  }
  return tops;
}

std::vector<Node> leaves_of(const CallTree& tree) {
  std::vector<Node> leaves;
  for (Node node = 0; node < tree.size(); ++node) {
    if (tree.has_self_costs(node)) {
      leaves.push_back(node);
    }
  }
  return leaves;
}

}  // namespace

FrameKind Branch::commonest_kind() const {
  return static_cast<FrameKind>(std::ranges::max_element(kind_weights) - kind_weights.begin());
}

BranchSplitter::BranchSplitter(const Forest& forest, Direction direction)
    : forest_(forest), direction_(direction) {}

Branch BranchSplitter::empty_branch(Key key) const {
  return {key, std::vector<Cost>(forest_.columns), std::vector<Cost>(forest_.columns)};
}

Branch BranchSplitter::trunk() const {
  const bool is_top_down = direction_ == Direction::top_down;
  Branch trunk = empty_branch(CallTree::complete_root);

  for (uint32_t index = 0; index < forest_.members.size(); ++index) {
    const Forest::Member& member = forest_.members[index];
    const CallTree& tree = *member.tree;

    for (const Node node : is_top_down ? tops_of(tree) : leaves_of(tree)) {
      member.add(is_top_down ? tree.total_costs()[node] : tree.self_costs(node), trunk.total);
      trunk.trails.push_back({index, node, node});
    }
  }
  return trunk;
}

std::vector<Branch> BranchSplitter::split(const Branch& branch) const {
  std::vector<Branch> branches;
  HashMap<Key, uint32_t> index_of_key;

  for (const Branch::Trail trail : branch.trails) {
    const Key key = forest_.members[trail.member].key(trail.reached);
    const auto [found, is_new] = index_of_key.try_emplace(key, branches.size());
    if (is_new) {
      branches.push_back(empty_branch(key));
    }

    if (direction_ == Direction::top_down) {
      add_top_down(trail, branches[found->second]);
    } else {
      add_bottom_up(trail, branches[found->second]);
    }
  }

  std::ranges::sort(branches, [](const Branch& left, const Branch& right) {
    return costs_more(left.total, right.total) ||
           (!costs_more(right.total, left.total) && left.key < right.key);
  });
  return branches;
}

void BranchSplitter::add_total(Branch::Trail trail, CostRow costs, Branch& branch) const {
  const Forest::Member& member = forest_.members[trail.member];

  member.add(costs, branch.total);
  branch.kind_weights[static_cast<size_t>(member.tree->kind(trail.reached))] +=
      std::max<uint64_t>(costs.front().samples, 1);
}

void BranchSplitter::add_top_down(Branch::Trail trail, Branch& branch) const {
  const Forest::Member& member = forest_.members[trail.member];
  const CallTree& tree = *member.tree;

  add_total(trail, tree.total_costs()[trail.reached], branch);
  member.add(tree.self_costs(trail.reached), branch.self);
  for (const Node child : tree.children(trail.reached)) {
    branch.trails.push_back({trail.member, child, child});
  }
}

void BranchSplitter::add_bottom_up(Branch::Trail trail, Branch& branch) const {
  const Forest::Member& member = forest_.members[trail.member];
  const CallTree& tree = *member.tree;
  add_total(trail, tree.self_costs(trail.leaf), branch);

  if (tree.is_root(trail.reached) || tree.parent(trail.reached) == CallTree::complete_root) {
    member.add(tree.self_costs(trail.leaf), branch.self);
  } else {
    branch.trails.push_back({trail.member, trail.leaf, tree.parent(trail.reached)});
  }
}

}  // namespace hotlens
