// Prints instructions with their costs, loops, jumps and source.
#pragma once

#include <functional>

#include "cli/listing/cost_columns.h"

namespace hotlens::cli {

struct ListingLook {
  bool shows_source = true;
  bool shows_bytes = false;
};

// One stretch of one function.
struct Excerpt {
  SiteRange sites;
  Site start = 0;  // Those before it come last, as a cold part does that the linker put first.
  std::function<bool(Site)> is_shown;  // The others fold away.
  std::function<bool(Site)> is_own;    // The others are only context, and are drawn faint.
};

class ListingPrinter {
 public:
  // Only the instructions for which `counts` holds get their cost and source, or add to a loop's.
  ListingPrinter(const Listing& listing, ListedSources& sources, std::span<const Measure> measures,
                 Wholes wholes, const std::function<bool(Site)>& counts, ListingLook look);

  // Looks up the source files that an excerpt needs, so that notes on them can come first.
  void prepare(const Excerpt& excerpt);

  void print(const Excerpt& excerpt, Page& page);

 private:
  class ExcerptPrinter;

  bool has_source(Site site) const { return look_.shows_source && counts_[site]; }

  const Listing& listing_;
  ListedSources& sources_;
  std::span<const Measure> measures_;
  Wholes wholes_;
  ListingLook look_;
  std::vector<bool> counts_;
  SiteCosts::GroupCosts loop_costs_;
};

}  // namespace hotlens::cli
