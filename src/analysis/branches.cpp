#include "analysis/branches.h"

#include <algorithm>

#include "analysis/cost_table.h"

namespace hotlens {
namespace {

using Node = CallTree::Node;

constexpr uint32_t unwanted = UINT32_MAX;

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

Branch BranchSplitter::trunk() const {
  const bool is_top_down = direction_ == Direction::top_down;
  Branch trunk = {CallTree::complete_root, std::vector<Cost>(forest_.columns),
                  std::vector<Cost>(forest_.columns)};

  for (uint32_t index = 0; index < forest_.members.size(); ++index) {
    const Forest::Member& member = forest_.members[index];
    const CallTree& tree = *member.tree;

    for (const Node node : is_top_down ? tops_of(tree) : leaves_of(tree)) {
      trunk.trails.push_back({index, node, node});
      member.add(costs_of(trunk.trails.back()), trunk.total);
    }
  }
  return trunk;
}

// Most children are too small to be wanted, so their totals come first and cost no allocation.
std::vector<Branch> BranchSplitter::split(
    const Branch& branch, const std::function<bool(CostRow total)>& is_wanted) const {
  const size_t columns = forest_.columns;
  HashMap<Key, uint32_t> child_of_key;
  std::vector<Key> keys;
  std::vector<Cost> totals;
  std::vector<uint32_t> child_of_trail;
  child_of_trail.reserve(branch.trails.size());

  for (const Branch::Trail trail : branch.trails) {
    const Forest::Member& member = forest_.members[trail.member];
    const auto [found, is_new] = child_of_key.try_emplace(member.key(trail.reached), keys.size());
    if (is_new) {
      keys.push_back(found->first);
      totals.resize(totals.size() + columns);
    }

    member.add(costs_of(trail), std::span(totals).subspan(found->second * columns));
    child_of_trail.push_back(found->second);
  }

  std::vector<Branch> branches;
  std::vector<uint32_t> branch_of_child(keys.size(), unwanted);
  for (size_t child = 0; child < keys.size(); ++child) {
    if (const CostRow total = std::span(totals).subspan(child * columns, columns);
        is_wanted(total)) {
      branch_of_child[child] = branches.size();
      branches.push_back({keys[child], std::vector<Cost>(columns), copy_of(total)});
    }
  }

  for (size_t trail = 0; trail < child_of_trail.size(); ++trail) {
    if (const uint32_t index = branch_of_child[child_of_trail[trail]]; index != unwanted) {
      follow(branch.trails[trail], branches[index]);
    }
  }

  std::ranges::sort(branches, [](const Branch& left, const Branch& right) {
    return costs_more(left.total, right.total) ||
           (!costs_more(right.total, left.total) && left.key < right.key);
  });
  return branches;
}

CostRow BranchSplitter::costs_of(Branch::Trail trail) const {
  const CallTree& tree = *forest_.members[trail.member].tree;
  return direction_ == Direction::top_down ? tree.total_costs()[trail.reached]
                                           : tree.self_costs(trail.leaf);
}

void BranchSplitter::follow(Branch::Trail trail, Branch& branch) const {
  const Forest::Member& member = forest_.members[trail.member];
  const CallTree& tree = *member.tree;

  branch.kind_weights[static_cast<size_t>(tree.kind(trail.reached))] +=
      std::max<uint64_t>(costs_of(trail).front().samples, 1);

  if (direction_ == Direction::top_down) {
    member.add(tree.self_costs(trail.reached), branch.self);
    for (const Node child : tree.children(trail.reached)) {
      branch.trails.push_back({trail.member, child, child});
    }
  } else if (tree.is_root(trail.reached) || tree.parent(trail.reached) == CallTree::complete_root) {
    member.add(tree.self_costs(trail.leaf), branch.self);
  } else {
    branch.trails.push_back({trail.member, trail.leaf, tree.parent(trail.reached)});
  }
}

}  // namespace hotlens
