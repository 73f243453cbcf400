// The columns of costs that stand before each instruction or source line.
#pragma once

#include "cli/listing/page.h"

namespace hotlens::cli {

// For each event: the share and the count of the samples that landed here, and a second share.
class CostColumns {
 public:
  // Shares are of `whole`. There is no second column if its title is empty.
  CostColumns(std::span<const Measure> measures, CostRow whole, std::string second_title);

  size_t width() const { return measures_.size() * width_per_event(); }

  // Prints the names of the events if there are several, and starts the line of titles.
  StyledLine begin_titles(Page& page) const;

  // `second` may be empty. Without a style, each share gets the colour of its size.
  void add(StyledLine& line, CostRow self, CostRow second, std::optional<Style> style = {}) const;

  // The colour of the largest of these shares.
  Style heat_of(CostRow costs) const;

 private:
  size_t width_per_event() const;

  std::span<const Measure> measures_;
  std::vector<Cost> whole_;
  std::string second_title_;
  size_t count_width_ = 0;
};

}  // namespace hotlens::cli
