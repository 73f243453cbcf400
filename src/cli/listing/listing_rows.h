// Lays a stretch of a listing out as rows, before anything is drawn.
#pragma once

#include "cli/listing/jump_arrows.h"
#include "cli/listing/listing_text.h"

namespace hotlens::cli {

struct ListingRow {
  enum class Kind : uint8_t { part, fold, loop, source, instruction };

  Kind kind = Kind::instruction;
  SiteRange sites;     // What a fold hides, or else one instruction.
  uint32_t index = 0;  // Of a part in its function, or of a loop in the listing.
};

struct ListingRows {
  std::vector<ListingRow> rows;
  std::vector<Jump> jumps;  // Those of which both ends are shown.
};

// A loop gets a heading before the first of its instructions that is shown, if it has samples.
ListingRows lay_out(const Listing& listing, const Excerpt& excerpt, const CostMatrix& loop_totals,
                    const std::function<bool(Site)>& has_source);

}  // namespace hotlens::cli
