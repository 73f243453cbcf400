#include "cli/text_table.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace hotlens::cli {
namespace {

constexpr size_t gap = 2;
constexpr size_t narrowest_text = 16;
constexpr size_t comfortable_name = 40;

// Where nothing is shortened, one long name does not push the next column out for every row.
constexpr size_t widest_padding = 90;

size_t width_of(const TextTable::Cell& cell) {
  return display_width(cell.indent) + display_width(cell.text);
}

}  // namespace

void TextTable::add_row(std::vector<Cell> cells) {
  for (Cell& cell : cells) {
    cell.text = printable(cell.text);
  }
  rows_.push_back(std::move(cells));
}

std::vector<size_t> TextTable::natural_widths() const {
  std::vector<size_t> widths;

  for (size_t index = 0; index < columns_.size(); ++index) {
    widths.push_back(display_width(columns_[index].title));
    for (const auto& row : rows_) {
      widths.back() = std::max(widths.back(), width_of(row[index]));
    }
  }

  // The first column of a group grows until the group's heading fits.
  size_t group_width = 0;
  for (size_t index = columns_.size(); index-- > 0;) {
    group_width += widths[index] + gap;
    if (!columns_[index].group.empty()) {
      const size_t needed = display_width(columns_[index].group) + gap;
      widths[index] += needed - std::min(needed, std::exchange(group_width, 0));
    }
  }
  return widths;
}

// Whether the names of the rows would be left too little room.
bool TextTable::is_cramped(size_t available) const {
  const std::vector<size_t> widths = natural_widths();
  size_t text_width = comfortable_name;
  size_t total = gap * (widths.size() - 1);

  for (size_t index = 0; index < widths.size(); ++index) {
    const bool is_text = columns_[index].kind == Kind::text;
    total += is_text ? std::min(widths[index], std::exchange(text_width, narrowest_text))
                     : widths[index];
  }
  return total > available;
}

bool TextTable::drop_most_expendable() {
  const unsigned most = std::ranges::max(columns_, {}, &Column::expendability).expendability;

  for (size_t index = columns_.size(); most != 0 && index-- > 0;) {
    if (columns_[index].expendability == most) {
      columns_.erase(columns_.begin() + index);
      for (std::vector<Cell>& row : rows_) {
        row.erase(row.begin() + index);
      }
    }
  }
  return most != 0;
}

// Takes from the widest text column until the table fits. The first one, which names the row,
// keeps three times as much as the others.
void TextTable::fit(std::vector<size_t>& widths, size_t available) const {
  const size_t main = std::ranges::find(columns_, Kind::text, &Column::kind) - columns_.begin();
  const auto slack = [&](size_t index) -> size_t {
    const bool can_shrink = columns_[index].kind == Kind::text && widths[index] > narrowest_text;
    return can_shrink ? widths[index] * (index == main ? 1 : 3) : 0;
  };

  std::vector<size_t> indexes(widths.size());
  std::iota(indexes.begin(), indexes.end(), 0);

  size_t total = std::accumulate(widths.begin(), widths.end(), gap * (widths.size() - 1));
  for (; total > available; --total) {
    const size_t widest = std::ranges::max(indexes, {}, slack);
    if (slack(widest) == 0) {
      return;
    }
    --widths[widest];
  }
}

std::string TextTable::group_line(const std::vector<size_t>& widths) const {
  std::string text;
  size_t position = 0;

  for (size_t index = 0; index < columns_.size(); position += widths[index++] + gap) {
    if (!columns_[index].group.empty()) {
      text.append(position - display_width(text), ' ');
      text += printable(columns_[index].group);
    }
  }
  return text;
}

std::string TextTable::line(const std::vector<Cell>& cells, const std::vector<size_t>& widths,
                            const Painter& painter) const {
  std::string text;

  for (size_t index = 0; index < cells.size(); ++index) {
    const Cell& cell = cells[index];
    const std::string padding(widths[index] - std::min(widths[index], width_of(cell)), ' ');
    const std::string painted =
        painter.paint(cell.indent, Style::faint) + painter.paint(cell.text, cell.style);

    text += columns_[index].kind == Kind::number ? padding + painted : painted + padding;
    text.append(gap, ' ');
  }

  text.resize(text.find_last_not_of(' ') + 1);
  return text + '\n';
}

void TextTable::print(Output& output, bool may_shorten) const {
  const auto available = may_shorten ? terminal_width(output.descriptor()) : std::nullopt;
  if (!available || !is_cramped(*available)) {
    return print_fitted(output, available);
  }

  TextTable narrower = *this;
  while (narrower.is_cramped(*available) && narrower.drop_most_expendable()) {
  }
  narrower.print_fitted(output, available);
}

void TextTable::print_fitted(Output& output, std::optional<size_t> available) const {
  const Painter painter(output.descriptor());

  std::vector<size_t> widths = natural_widths();
  if (available) {
    fit(widths, *available);
  } else {
    std::ranges::transform(widths, widths.begin(),
                           [](size_t width) { return std::min(width, widest_padding); });
  }

  if (const std::string groups = group_line(widths); !groups.empty()) {
    output.write(painter.paint(groups, Style::heading) + '\n');
  }

  std::vector<Cell> titles;
  for (const Column& column : columns_) {
    titles.push_back({column.title, Style::heading});
  }
  output.write(line(titles, widths, painter));

  for (std::vector<Cell> row : rows_) {
    for (size_t index = 0; available && index < row.size(); ++index) {
      const size_t room = widths[index] - std::min(widths[index], display_width(row[index].indent));
      row[index].text = shorten_to_width(row[index].text, std::max(room, narrowest_text));
    }
    output.write(line(row, widths, painter));
  }
}

}  // namespace hotlens::cli
