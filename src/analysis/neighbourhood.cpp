#include "analysis/neighbourhood.h"

#include <algorithm>

#include "analysis/cost_table.h"
#include "analysis/tree_sums.h"

namespace hotlens {
namespace {

using Node = CallTree::Node;

constexpr Key no_key = UINT32_MAX;

struct Relation {
  enum class Side : uint8_t { centre, caller, callee };

  Side side = Side::centre;
  Key near = no_key;
  Key far = no_key;

  size_t hash() const { return mix_bits(pair_key(near, far) + static_cast<int>(side)); }
  friend bool operator==(const Relation& left, const Relation& right) = default;
};

// Calls use(relation) for each one whose innermost frame the node is.
template <typename Use>
void relations_of(const Forest::Member& member, Node node, Key centre, Use use) {
  using Side = Relation::Side;
  const CallTree& tree = *member.tree;

  const bool has_parent = !tree.is_root(node);
  const bool has_grandparent = has_parent && !tree.is_root(tree.parent(node));
  const Key own = member.key(node);
  const Key parent = has_parent ? member.key(tree.parent(node)) : no_key;
  const Key grandparent = has_grandparent ? member.key(tree.parent(tree.parent(node))) : no_key;

  if (own == centre) {
    use(Relation{});
  }
  if (own == centre && has_parent) {
    use(Relation{Side::caller, parent});
  }
  if (own == centre && has_grandparent) {
    use(Relation{Side::caller, parent, grandparent});
  }
  if (parent == centre) {
    use(Relation{Side::callee, own});
  }
  if (grandparent == centre) {
    use(Relation{Side::callee, parent, own});
  }
}

class NeighbourhoodFinder {
 public:
  NeighbourhoodFinder(size_t columns, Key centre) : centre_(centre), self_(columns) { intern({}); }

  void add(const Forest::Member& member) {
    const CallTree& tree = *member.tree;
    std::vector<uint8_t> is_near(tree.size());

    for (Node node = 0; node < tree.size(); ++node) {
      relations_of(member, node, centre_, [&](const Relation& relation) {
        is_near[node] = 1;
        intern(relation);
      });
      if (member.key(node) == centre_) {
        member.add(tree.self_costs(node), self_);
      }
    }

    const CostMatrix totals = sum_totals(tree, relations_.size(), [&](Node node, auto use) {
      if (is_near[node] != 0) {
        relations_of(member, node, centre_, [&](Relation relation) { use(ids_.at(relation)); });
      }
    });
    for (size_t id = 0; id < relations_.size(); ++id) {
      member.add(totals[id], totals_[id]);
    }
  }

  Neighbourhood finish() {
    Neighbourhood found = {self_, totals_.front()};

    for (size_t id = 1; id < relations_.size(); ++id) {
      const auto [side, near, far] = relations_[id];
      auto& calls = side == Relation::Side::caller ? found.callers : found.callees;
      calls.push_back({near, far != no_key ? std::optional(far) : std::nullopt, totals_[id]});
    }

    for (auto* calls : {&found.callers, &found.callees}) {
      std::ranges::stable_sort(*calls, costs_more, &Neighbourhood::Call::total);
    }
    return found;
  }

 private:
  void intern(const Relation& relation) {
    if (ids_.try_emplace(relation, relations_.size()).second) {
      relations_.push_back(relation);
      totals_.emplace_back(self_.size());
    }
  }

  Key centre_;
  std::vector<Cost> self_;
  HashMap<Relation, Key> ids_;
  std::vector<Relation> relations_;
  std::vector<std::vector<Cost>> totals_;
};

}  // namespace

Neighbourhood find_neighbourhood(const Forest& forest, Key centre) {
  NeighbourhoodFinder finder(forest.columns, centre);

  for (const Forest::Member& member : forest.members) {
    finder.add(member);
  }
  return finder.finish();
}

}  // namespace hotlens
