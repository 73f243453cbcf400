// Decides which instructions are worth showing.
#pragma once

#include "analysis/annotation/annotation.h"

namespace hotlens {

struct Folding {
  double least_share = 0.001;  // Of the function's cost.
  uint32_t context = 4;        // Instructions, or lines, on either side of a hot one.
  bool is_off = false;

  // `self` is measured against the function's self cost, so that it does not vanish beside calls.
  bool is_hot(CostRow self, CostRow total, const Annotation& annotation) const;
};

// By Site. Short functions and short hot loops are kept whole.
std::vector<bool> choose_shown(const Annotation& annotation, const Folding& folding);

}  // namespace hotlens
