#include "analysis/annotation/site_costs.h"

namespace hotlens {
namespace {

using Node = PrefixTree::Node;
constexpr Node root = 0;

// Adds each path's cost to a row at most once.
class OnceAdder {
 public:
  OnceAdder(CostMatrix& costs, size_t rows) : costs_(costs), last_path_(rows, SIZE_MAX) {}

  void add(size_t row, size_t path, uint32_t measure, const Cost& cost) {
    if (std::exchange(last_path_[row], path) != path) {
      costs_.at(row, measure) += cost;
    }
  }

 private:
  CostMatrix& costs_;
  std::vector<size_t> last_path_;
};

}  // namespace

SiteCosts::SiteCosts(const LocationCosts& costs, std::span<const Site> sites, size_t site_count)
    : site_count_(site_count),
      self_(site_count, costs.selection().measures().size()),
      called_(site_count, self_.columns()) {
  add_paths(costs, sites);
  OnceAdder called(called_, site_count);

  for (size_t index = 0; index < paths_.size(); ++index) {
    const Path& path = paths_[index];
    if (path.leaf != no_site) {
      self_.at(path.leaf, path.measure) += path.cost;
    }
    for (Node node = path.callers; node != root; node = tree_.parent(node)) {
      called.add(tree_.key(node), index, path.measure, path.cost);
    }
  }
}

void SiteCosts::add_paths(const LocationCosts& costs, std::span<const Site> sites) {
  const StackTree& stacks = costs.selection().profile().stacks;

  // Each stack with all frames left out that are not sites.
  std::vector<Node> reduced(stacks.size(), root);
  for (StackId stack = stack_end_count; stack < stacks.size(); ++stack) {
    const Node callers = reduced[stacks.parent(stack)];
    const Site site = sites[stacks.key(stack)];
    reduced[stack] = site != no_site ? tree_.child(callers, site) : callers;
  }
  tree_.freeze();

  HashMap<uint64_t, uint32_t> indexes;
  for (const auto& [stack, measure, cost] : costs.stacks()) {
    const Node node = reduced[stack];
    if (node == root) {
      continue;
    }

    const Site leaf = sites[stacks.key(stack)];
    const uint64_t key = pair_key(2 * measure + (leaf != no_site ? 1 : 0), node);
    const auto [found, is_new] = indexes.try_emplace(key, paths_.size());
    if (is_new) {
      paths_.push_back({leaf != no_site ? tree_.parent(node) : node, leaf, measure});
    }
    paths_[found->second].cost += cost;
  }
}

SiteCosts::GroupCosts SiteCosts::by_group(size_t group_count, const GroupsOf& groups_of) const {
  std::vector<std::vector<uint32_t>> groups(site_count_);
  for (Site site = 0; site < site_count_; ++site) {
    if (has_samples(self_[site]) || has_samples(called_[site])) {
      groups_of(site, groups[site]);
    }
  }

  GroupCosts costs = {{group_count, columns()}, {group_count, columns()}};
  OnceAdder self(costs.self, group_count);
  OnceAdder total(costs.total, group_count);

  for (size_t index = 0; index < paths_.size(); ++index) {
    const Path& path = paths_[index];
    const auto add = [&](Site site, OnceAdder& adder) {
      for (const uint32_t group : groups[site]) {
        adder.add(group, index, path.measure, path.cost);
      }
    };

    if (path.leaf != no_site) {
      add(path.leaf, self);
      add(path.leaf, total);
    }
    for (Node node = path.callers; node != root; node = tree_.parent(node)) {
      add(tree_.key(node), total);
    }
  }
  return costs;
}

}  // namespace hotlens
