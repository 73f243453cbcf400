// Adds whole stacks to a StackTree.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "model/profile.h"

namespace hotlens {

// A thread's stack shares most of its root end with the one before, so that part is not looked up.
class StackInterner {
 public:
  explicit StackInterner(StackTree& tree) : tree_(tree) {}

  // `locations` go from the root to the leaf.
  StackId intern(StackEnd end, std::span<const LocationId> locations, ThreadId thread);

 private:
  struct RecentStack {
    StackEnd end = StackEnd::complete;
    std::vector<LocationId> locations;
    std::vector<StackId> nodes;
  };

  StackTree& tree_;
  std::array<RecentStack, 64> recent_;
};

}  // namespace hotlens
