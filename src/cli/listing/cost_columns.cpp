#include "cli/listing/cost_columns.h"

#include "support/text.h"

namespace hotlens::cli {
namespace {

constexpr size_t share_width = 6;
constexpr size_t gap = 2;
constexpr std::string_view count_title = "Samples";

}  // namespace

CostColumns::CostColumns(std::span<const Measure> measures, Wholes wholes, bool has_calls)
    : measures_(measures),
      wholes_(std::move(wholes)),
      has_calls_(has_calls),
      count_width_(count_title.size()) {
  for (const Cost& cost : wholes_.self) {
    count_width_ = std::max(count_width_, format_count(cost.samples).size());
  }
}

size_t CostColumns::width_per_event() const {
  return share_width + 1 + count_width_ + (has_calls_ ? 1 + share_width : 0) + gap;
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
        .add_right_aligned(has_calls_ ? "Calls" : "", has_calls_ ? 1 + share_width : 0,
                           Style::heading)
        .pad_to(end);
  }

  if (measures_.size() > 1) {
    page.print(names);
  }
  return titles;
}

void CostColumns::add(StyledLine& line, CostRow self, CostRow called,
                      std::optional<Style> style) const {
  for (size_t column = 0; column < measures_.size(); ++column) {
    const size_t start = line.width();
    const auto add_share = [&](double share) {
      line.add_right_aligned(format_share(share), share_width,
                             style.value_or(style_of_share(share)));
    };

    if (self[column].samples != 0) {
      add_share(self[column].share_of(wholes_.self[column]));
      line.add_right_aligned(format_count(self[column].samples), 1 + count_width_,
                             style.value_or(Style::faint));
    }
    if (has_calls_ && !called.empty() && called[column].samples != 0) {
      line.pad_to(start + share_width + 1 + count_width_ + 1);
      add_share(called[column].share_of(wholes_.calls[column]));
    }
    line.pad_to(start + width_per_event());
  }
}

void CostColumns::add_group(StyledLine& line, CostRow self, CostRow total,
                            std::optional<Style> style) const {
  std::vector<Cost> called;

  for (size_t column = 0; column < self.size(); ++column) {
    called.push_back(
        {total[column].samples - self[column].samples, total[column].weight - self[column].weight});
  }
  add(line, self, called, style);
}

Style CostColumns::heat_of(CostRow costs) const {
  double largest = 0;

  for (size_t column = 0; column < costs.size(); ++column) {
    largest = std::max(largest, costs[column].share_of(wholes_.self[column]));
  }
  return style_of_share(largest);
}

}  // namespace hotlens::cli
