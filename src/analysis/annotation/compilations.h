// The cost and the life of each blob that a function has, or was inlined into.
#pragma once

#include "analysis/annotation/listing.h"

namespace hotlens {

struct Compilation {
  const CodeBlob* blob = nullptr;
  std::optional<uint32_t> function;  // Of the listing. None if its code is not at hand.

  // Those of the subject alone, if the blob is listed.
  std::vector<Cost> self;
  std::vector<Cost> total;

  // Since the first sample of the profile. Earlier times are negative.
  int64_t first_sample_ns = 0;  // Of the selected stacks that pass through it.
  int64_t last_sample_ns = 0;
  std::optional<int64_t> created_ns;
  std::optional<int64_t> retired_ns;
};

// In the order of `blobs`. Only the sites for which `counts` holds add to the costs.
std::vector<Compilation> describe_compilations(std::span<const CodeBlob* const> blobs,
                                               const LocationCosts& costs, const Listing& listing,
                                               const std::function<bool(Site)>& counts);

}  // namespace hotlens
