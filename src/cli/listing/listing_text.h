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
  std::function<bool(Site)> is_shown;  // The others fold away.
  std::function<bool(Site)> is_own;    // The others are only context, and are drawn faint.
};

class ListingPrinter {
 public:
  // Shares are of `whole`. Only the instructions for which `counts` holds add to a loop's cost.
  ListingPrinter(const Listing& listing, ListedSources& sources, std::span<const Measure> measures,
                 CostRow whole, const std::function<bool(Site)>& counts, ListingLook look);

  // Looks up the source files that an excerpt needs, so that notes on them can come first.
  void prepare(const Excerpt& excerpt);

  void print(const Excerpt& excerpt, Page& page);

 private:
  class ExcerptPrinter;

  const Listing& listing_;
  ListedSources& sources_;
  std::span<const Measure> measures_;
  CostRow whole_;
  ListingLook look_;
  std::vector<bool> counts_;
  SiteCosts::GroupCosts loop_costs_;
};

}  // namespace hotlens::cli
