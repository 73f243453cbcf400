// The columns of costs that stand before each instruction or source line.
#pragma once

#include "cli/listing/page.h"

namespace hotlens::cli {

// What the shares are of, by event. With one whole for both, the instructions of a function that
// mostly calls would all read as nothing.
struct Wholes {
  std::vector<Cost> self;
  std::vector<Cost> calls;
};

// For each event: the share and the count of the samples that landed here, and the share of those
// in what was called from here.
class CostColumns {
 public:
  CostColumns(std::span<const Measure> measures, Wholes wholes, bool has_calls);

  size_t width() const { return measures_.size() * width_per_event(); }

  // Prints the names of the events if there are several, and starts the line of titles.
  StyledLine begin_titles(Page& page) const;

  // `called` may be empty. Without a style, each share gets the colour of its size.
  void add(StyledLine& line, CostRow self, CostRow called, std::optional<Style> style = {}) const;

  // For something larger than an instruction, whose total includes `self`.
  void add_group(StyledLine& line, CostRow self, CostRow total,
                 std::optional<Style> style = {}) const;

  // The colour of the largest of these shares.
  Style heat_of(CostRow costs) const;

 private:
  size_t width_per_event() const;

  std::span<const Measure> measures_;
  Wholes wholes_;
  bool has_calls_;
  size_t count_width_ = 0;
};

}  // namespace hotlens::cli
