#include "cli/listing/cost_columns.h"

#include "support/text.h"

namespace hotlens::cli {
namespace {

constexpr size_t share_width = 6;
constexpr size_t gap = 2;
constexpr std::string_view count_title = "Samples";

}  // namespace

CostColumns::CostColumns(std::span<const Measure> measures, CostRow whole, std::string second_title)
    : measures_(measures),
      whole_(copy_of(whole)),
      second_title_(std::move(second_title)),
      count_width_(count_title.size()) {
  for (const Cost& cost : whole) {
    count_width_ = std::max(count_width_, format_count(cost.samples).size());
  }
}

size_t CostColumns::width_per_event() const {
  return share_width + 1 + count_width_ + (second_title_.empty() ? 0 : 1 + share_width) + gap;
}

StyledLine CostColumns::begin_titles(Page& page) const {
  StyledLine names = page.line();
  StyledLine titles = page.line();

  for (const Measure& measure : measures_) {
    const size_t end = titles.width() + width_per_event();
    names.add(cut_to_width(printable(measure.name), width_per_event() - gap), Style::heading)
        .pad_to(end);

    titles.add_right_aligned("Self", share_width, Style::heading)
        .add_right_aligned(count_title, 1 + count_width_, Style::heading)
        .add_right_aligned(second_title_, second_title_.empty() ? 0 : 1 + share_width,
                           Style::heading)
        .pad_to(end);
  }

  if (measures_.size() > 1) {
    page.print(names);
  }
  return titles;
}

void CostColumns::add(StyledLine& line, CostRow self, CostRow second,
                      std::optional<Style> style) const {
  for (size_t column = 0; column < measures_.size(); ++column) {
    const size_t start = line.width();
    const auto add_share = [&](const Cost& cost) {
      const double share = cost.share_of(whole_[column]);
      line.add_right_aligned(format_share(share), share_width,
                             style.value_or(style_of_share(share)));
    };

    if (self[column].samples != 0) {
      add_share(self[column]);
      line.add_right_aligned(format_count(self[column].samples), 1 + count_width_,
                             style.value_or(Style::faint));
    }
    if (!second_title_.empty() && !second.empty() && second[column].samples != 0) {
      line.pad_to(start + share_width + 1 + count_width_ + 1);
      add_share(second[column]);
    }
    line.pad_to(start + width_per_event());
  }
}

Style CostColumns::heat_of(CostRow costs) const {
  double largest = 0;

  for (size_t column = 0; column < costs.size(); ++column) {
    largest = std::max(largest, costs[column].share_of(whole_[column]));
  }
  return style_of_share(largest);
}

}  // namespace hotlens::cli
