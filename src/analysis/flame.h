// The largest boxes of a flame graph, or rows of a tree, however many there are in all.
#pragma once

#include "analysis/branches.h"

namespace hotlens {

struct FlameOptions {
  Direction direction = Direction::top_down;
  std::vector<Key> path;  // From the trunk to the box that is zoomed into, as far as it exists.

  size_t most_boxes = 10'000;
  double least_share = 0;     // Of the zoomed box, in any of the sizing columns.
  size_t sizing_columns = 1;  // The first ones.

  // By key. If it is not empty, only the ways to these are unfolded, down to the first of them.
  std::vector<bool> sought;
};

struct Flame {
  struct Box {
    uint32_t parent = 0;  // Comes before it.
    Key key = 0;
    FrameKind kind = FrameKind::unknown;
    bool lacks_children = false;  // Some were left out.
  };

  std::vector<Box> boxes;  // The trunk comes first, and then the path.
  CostMatrix self;
  CostMatrix total;
  uint32_t zoomed = 0;
};

Flame grow_flame(const Forest& forest, const FlameOptions& options);

// The samples that have a sought key anywhere on their stack.
std::vector<Cost> cost_of_matches(const Forest& forest, const std::vector<bool>& sought);

}  // namespace hotlens
