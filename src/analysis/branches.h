// Unfolds stacks into a tree a level at a time, from their roots or from their leaves.
#pragma once

#include <functional>

#include "analysis/forest.h"

namespace hotlens {

enum class Direction : uint8_t { top_down, bottom_up };

// The samples whose stacks have the same keys up to some depth.
struct Branch {
  // Some of them: those below `reached`, or bottom-up those that end in `leaf`.
  struct Trail {
    uint32_t member = 0;
    CallTree::Node leaf = 0;
    CallTree::Node reached = 0;
  };

  Key key = 0;
  std::vector<Cost> self;  // Bottom-up, of the samples whose stacks end here.
  std::vector<Cost> total;
  std::vector<Trail> trails;  // One step on.

  // By FrameKind: how many of the samples had such a frame here.
  std::array<uint64_t, frame_kind_count> kind_weights = {};
  FrameKind commonest_kind() const;
};

class BranchSplitter {
 public:
  BranchSplitter(const Forest& forest, Direction direction);

  // Holds all samples. Whole stacks have no frame above their entries. The others stand apart,
  // under their reasons.
  Branch trunk() const;

  // The costliest first. Only those are made whose totals `is_wanted` accepts.
  std::vector<Branch> split(const Branch& branch,
                            const std::function<bool(CostRow total)>& is_wanted) const;

 private:
  CostRow costs_of(Branch::Trail trail) const;
  void follow(Branch::Trail trail, Branch& branch) const;

  const Forest& forest_;
  Direction direction_;
};

}  // namespace hotlens
