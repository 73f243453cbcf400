#include "analysis/flame.h"

#include <algorithm>
#include <optional>

namespace hotlens {
namespace {

using Node = CallTree::Node;
using Marks = std::vector<uint8_t>;

// By node: whether a sought key is at it or above it.
Marks mark_from_above(const Forest::Member& member, const std::vector<bool>& sought) {
  const CallTree& tree = *member.tree;
  Marks marks(tree.size());

  for (Node node = 0; node < tree.size(); ++node) {
    const bool is_below_match = !tree.is_root(node) && marks[tree.parent(node)] != 0;
    marks[node] = is_below_match || sought[member.key(node)] ? 1 : 0;
  }
  return marks;
}

Marks mark_from_below(const Forest::Member& member, const std::vector<bool>& sought) {
  const CallTree& tree = *member.tree;
  Marks marks(tree.size());

  for (Node node = tree.size(); node-- > 0;) {
    marks[node] |= sought[member.key(node)] ? 1 : 0;
    if (!tree.is_root(node)) {
      marks[tree.parent(node)] |= marks[node];
    }
  }
  return marks;
}

// Always adds the largest of the boxes whose parents it has added.
class FlameGrower {
 public:
  FlameGrower(const Forest& forest, const FlameOptions& options)
      : options_(options),
        splitter_(forest, options.direction),
        flame_{{}, {0, forest.columns}, {0, forest.columns}} {
    const auto mark = options.direction == Direction::top_down ? mark_from_below : mark_from_above;

    for (size_t index = 0; !options.sought.empty() && index < forest.members.size(); ++index) {
      leads_to_match_.push_back(mark(forest.members[index], options.sought));
    }
  }

  Flame grow() {
    const Branch zoomed = follow_path();
    whole_ = zoomed.total;
    offer_children(zoomed, flame_.zoomed);

    while (!offers_.empty() && flame_.boxes.size() < options_.most_boxes) {
      std::ranges::pop_heap(offers_, {}, &Offer::rank);
      const Offer offer = offers_.back();
      offers_.pop_back();

      const Branch branch = std::move(offered_[offer.branch]);
      const uint32_t box = add_box(branch, offer.parent);
      if (is_sought(branch.key)) {
        flame_.boxes[box].lacks_children = !branch.trails.empty();
      } else {
        offer_children(branch, box);
      }
    }

    for (const Offer& offer : offers_) {
      flame_.boxes[offer.parent].lacks_children = true;
    }
    return std::move(flame_);
  }

 private:
  struct Offer {
    double rank = 0;
    uint32_t branch = 0;
    uint32_t parent = 0;
  };

  Branch follow_path() {
    Branch branch = splitter_.trunk();
    add_box(branch, 0);

    for (const Key key : options_.path) {
      std::vector<Branch> children = splitter_.split(branch, has_samples);
      const auto next = std::ranges::find(children, key, &Branch::key);
      if (next == children.end()) {
        break;
      }

      flame_.boxes.back().lacks_children = children.size() > 1;
      branch = std::move(*next);
      flame_.zoomed = add_box(branch, flame_.zoomed);
    }
    return branch;
  }

  uint32_t add_box(const Branch& branch, uint32_t parent) {
    flame_.boxes.push_back({parent, branch.key, branch.commonest_kind()});
    flame_.self.append(branch.self);
    flame_.total.append(branch.total);
    return flame_.boxes.size() - 1;
  }

  void offer_children(const Branch& branch, uint32_t box) {
    const auto is_large = [&](CostRow total) {
      const std::optional<double> share = share_of(total);
      flame_.boxes[box].lacks_children |= share && *share < options_.least_share;
      return share && *share >= options_.least_share;
    };

    for (Branch& child : splitter_.split(branch, is_large)) {
      if (!is_wanted(child)) {
        flame_.boxes[box].lacks_children = true;
        continue;
      }

      // The zoomed box's own children go first, so that opening a row of a tree shows them all.
      const double rank = *share_of(child.total) + (box == flame_.zoomed ? 1 : 0);
      offers_.push_back({rank, static_cast<uint32_t>(offered_.size()), box});
      std::ranges::push_heap(offers_, {}, &Offer::rank);
      offered_.push_back(std::move(child));
    }
  }

  // Empty if it has no samples in the sizing columns.
  std::optional<double> share_of(CostRow total) const {
    std::optional<double> largest;

    for (size_t column = 0; column < options_.sizing_columns; ++column) {
      if (total[column].samples != 0) {
        largest = std::max(largest.value_or(0), total[column].share_of(whole_[column]));
      }
    }
    return largest;
  }

  bool is_sought(Key key) const { return !options_.sought.empty() && options_.sought[key]; }

  bool is_wanted(const Branch& branch) const {
    const auto leads_to_match = [this](Branch::Trail trail) {
      return leads_to_match_[trail.member][trail.reached] != 0;
    };
    return options_.sought.empty() || is_sought(branch.key) ||
           std::ranges::any_of(branch.trails, leads_to_match);
  }

  const FlameOptions& options_;
  BranchSplitter splitter_;
  std::vector<Marks> leads_to_match_;

  Flame flame_;
  std::vector<Cost> whole_;
  std::vector<Branch> offered_;
  std::vector<Offer> offers_;  // A heap.
};

}  // namespace

Flame grow_flame(const Forest& forest, const FlameOptions& options) {
  return FlameGrower(forest, options).grow();
}

std::vector<Cost> cost_of_matches(const Forest& forest, const std::vector<bool>& sought) {
  std::vector<Cost> costs(forest.columns);

  for (const Forest::Member& member : forest.members) {
    const Marks marks = mark_from_above(member, sought);

    for (Node node = 0; node < marks.size(); ++node) {
      if (marks[node] != 0 && member.tree->has_self_costs(node)) {
        member.add(member.tree->self_costs(node), costs);
      }
    }
  }
  return costs;
}

}  // namespace hotlens
