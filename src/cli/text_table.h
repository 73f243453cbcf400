// Lays out columns of text to fit the terminal.
#pragma once

#include <string>
#include <vector>

#include "cli/style.h"
#include "support/output.h"

namespace hotlens::cli {

class TextTable {
 public:
  enum class Kind {
    number,    // Right-aligned, and never shortened.
    text,      // Shortened if the terminal is too narrow.
    verbatim,  // Left-aligned, and never shortened.
  };

  struct Column {
    std::string title;
    Kind kind = Kind::number;
    std::string group;  // A heading over this column and those after it, up to the next group.
    unsigned expendability = 0;  // The highest go first if the terminal is too narrow. Zero stays.
  };

  struct Cell {
    std::string text;
    Style style = Style::plain;
    std::string indent;  // Before the text; kept when the text is shortened.
  };

  void add_column(Column column) { columns_.push_back(std::move(column)); }

  // The text may be anybody's: it is made printable.
  void add_row(std::vector<Cell> cells);

  void print(Output& output, bool may_shorten = true) const;

 private:
  void print_fitted(Output& output, std::optional<size_t> available) const;
  bool is_cramped(size_t available) const;
  bool drop_most_expendable();
  std::vector<size_t> natural_widths() const;
  void fit(std::vector<size_t>& widths, size_t available) const;
  std::string group_line(const std::vector<size_t>& widths) const;
  std::string line(const std::vector<Cell>& cells, const std::vector<size_t>& widths,
                   const Painter& painter) const;

  std::vector<Column> columns_;
  std::vector<std::vector<Cell>> rows_;
};

}  // namespace hotlens::cli
