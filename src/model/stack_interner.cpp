#include "model/stack_interner.h"

#include <algorithm>

namespace hotlens {

StackId StackInterner::intern(StackEnd end, std::span<const LocationId> locations,
                              ThreadId thread) {
  RecentStack& recent = recent_[thread % recent_.size()];

  size_t depth = 0;
  if (recent.end == end) {
    depth = std::ranges::mismatch(locations, recent.locations).in1 - locations.begin();
  }

  recent.end = end;
  recent.locations.resize(locations.size());
  recent.nodes.resize(locations.size());

  StackId stack = depth == 0 ? StackTree::root(end) : recent.nodes[depth - 1];
  for (; depth < locations.size(); ++depth) {
    stack = tree_.child(stack, locations[depth]);
    recent.locations[depth] = locations[depth];
    recent.nodes[depth] = stack;
  }
  return stack;
}

}  // namespace hotlens
