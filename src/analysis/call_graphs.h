// Whether a profile has callers at all, without which totals say nothing.
#pragma once

#include <algorithm>

#include "model/profile.h"

namespace hotlens {

inline bool has_call_graphs(const Profile& profile) {
  const auto has_callers = [&](StackId stack) {
    return profile.stacks.parent(stack) != StackTree::root(StackEnd::no_call_graph);
  };
  return std::ranges::any_of(profile.samples.stack, has_callers);
}

}  // namespace hotlens
