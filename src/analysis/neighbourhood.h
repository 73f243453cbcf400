// The calls around one function, two deep on either side.
#pragma once

#include "analysis/forest.h"

namespace hotlens {

struct Neighbourhood {
  // The samples that pass through a call next to the function, and through the one beyond it.
  struct Call {
    Key near = 0;
    std::optional<Key> far;
    std::vector<Cost> total;
  };

  std::vector<Cost> self;
  std::vector<Cost> total;

  // The costliest first.
  std::vector<Call> callers;
  std::vector<Call> callees;
};

Neighbourhood find_neighbourhood(const Forest& forest, Key centre);

}  // namespace hotlens
