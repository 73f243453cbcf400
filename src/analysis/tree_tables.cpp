#include "analysis/tree_tables.h"

#include <algorithm>

namespace hotlens {
namespace {

bool is_shown(CostRow costs, std::span<const Measure> measures, double least_share) {
  for (size_t index = 0; index < measures.size(); ++index) {
    if (costs[index].samples != 0 && costs[index].share_of(measures[index].total) >= least_share) {
      return true;
    }
  }
  return false;
}

}  // namespace

CostTable tree_table(const CallTree& tree, Direction direction, std::span<const Measure> measures,
                     double least_share) {
  CostTable table(tree.labels(), measures.size());
  table.is_tree = true;
  table.has_self = direction == Direction::top_down;

  const Forest forest = Forest::of(tree);
  const BranchSplitter splitter(forest, direction);

  std::vector<std::pair<Branch, uint32_t>> pending;
  const auto push_children = [&](const Branch& parent, uint32_t depth) {
    std::vector<Branch> children = splitter.split(
        parent, [&](CostRow total) { return is_shown(total, measures, least_share); });

    std::ranges::reverse(children);
    for (Branch& child : children) {
      pending.emplace_back(std::move(child), depth);
    }
  };

  for (push_children(splitter.trunk(), 0); !pending.empty();) {
    const auto [branch, depth] = std::move(pending.back());
    pending.pop_back();

    table.add_row({branch.key, depth}, branch.self, branch.total);
    push_children(branch, depth + 1);
  }
  return table;
}

}  // namespace hotlens
