#include "analysis/tree_tables.h"

#include <algorithm>

namespace hotlens {
namespace {

using Node = CallTree::Node;

bool is_shown(CostRow costs, std::span<const Measure> measures, double least_share) {
  for (size_t index = 0; index < measures.size(); ++index) {
    if (costs[index].samples != 0 && costs[index].share_of(measures[index].total) >= least_share) {
      return true;
    }
  }
  return false;
}

// The samples that end in `leaf`, followed up their stack as far as `reached`.
struct Trail {
  Node leaf;
  Node reached;
};

// The trails that have gone through the same keys.
struct Branch {
  CostTable::Row row;
  std::vector<Cost> costs;
  std::vector<Trail> trails;
};

// Splits trails by the key that they have reached. The costliest branch comes last.
std::vector<Branch> split(const CallTree& tree, std::span<const Trail> trails, uint32_t depth) {
  std::vector<Branch> branches;
  HashMap<Key, size_t> branch_of_key;

  for (const Trail& trail : trails) {
    const Key key = tree.key(trail.reached);
    const auto [found, is_new] = branch_of_key.try_emplace(key, branches.size());
    if (is_new) {
      branches.push_back({{key, depth}, std::vector<Cost>(tree.measure_count())});
    }

    Branch& branch = branches[found->second];
    for (size_t column = 0; column < branch.costs.size(); ++column) {
      branch.costs[column] += tree.self_costs(trail.leaf)[column];
    }
    if (!tree.is_root(trail.reached) && tree.parent(trail.reached) != CallTree::complete_root) {
      branch.trails.push_back({trail.leaf, tree.parent(trail.reached)});
    }
  }

  std::ranges::stable_sort(branches, [](const Branch& left, const Branch& right) {
    return costs_more(right.costs, left.costs);
  });
  return branches;
}

}  // namespace

CostTable top_down_table(const CallTree& tree, std::span<const Measure> measures,
                         double least_share) {
  const CostMatrix totals = tree.total_costs();
  CostTable table(tree.labels(), measures.size());
  table.is_tree = true;

  std::vector<std::pair<Node, uint32_t>> pending;
  const auto push = [&](std::vector<Node> nodes, uint32_t depth) {
    std::ranges::stable_sort(
        nodes, [&](Node left, Node right) { return costs_more(totals[left], totals[right]); });
    std::transform(nodes.rbegin(), nodes.rend(), std::back_inserter(pending),
                   [depth](Node node) { return std::pair(node, depth); });
  };
  const auto children_of = [&](Node node) {
    return std::vector(tree.children(node).begin(), tree.children(node).end());
  };

  // Whole stacks need no root above their entries. The others stand apart, under their reasons.
  const bool root_has_samples = has_samples(tree.self_costs(CallTree::complete_root));
  std::vector<Node> tops = root_has_samples ? std::vector{CallTree::complete_root}
                                            : children_of(CallTree::complete_root);
  for (Node root = 1; root < stack_end_count; ++root) {
    tops.push_back(root);
  }

  for (push(tops, 0); !pending.empty();) {
    const auto [node, depth] = pending.back();
    pending.pop_back();

    if (is_shown(totals[node], measures, least_share)) {
      table.add_row({tree.key(node), depth}, tree.self_costs(node), totals[node]);
      push(children_of(node), depth + 1);
    }
  }
  return table;
}

CostTable bottom_up_table(const CallTree& tree, std::span<const Measure> measures,
                          double least_share) {
  CostTable table(tree.labels(), measures.size());
  table.is_tree = true;
  table.has_self = false;

  std::vector<Trail> trails;
  for (Node node = 0; node < tree.size(); ++node) {
    if (has_samples(tree.self_costs(node))) {
      trails.push_back({node, node});
    }
  }

  for (std::vector<Branch> pending = split(tree, trails, 0); !pending.empty();) {
    const Branch branch = std::move(pending.back());
    pending.pop_back();

    if (is_shown(branch.costs, measures, least_share)) {
      table.add_row(branch.row, branch.costs, branch.costs);
      std::ranges::move(split(tree, branch.trails, branch.row.depth + 1),
                        std::back_inserter(pending));
    }
  }
  return table;
}

}  // namespace hotlens
