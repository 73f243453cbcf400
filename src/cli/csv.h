// The cells of the CSV that commands print.
#pragma once

#include <string>
#include <string_view>

#include "support/terminal.h"
#include "support/text.h"

namespace hotlens::cli {

inline bool starts_like_formula(std::string_view text) {
  const size_t start = text.find_first_not_of(" \"");
  return start != std::string_view::npos &&
         std::string_view("=+-@").find(text[start]) != std::string_view::npos;
}

// A spreadsheet would run text that starts like a formula. An apostrophe keeps it text. In much of
// Europe, a spreadsheet starts a new cell at each semicolon, whatever the quotes.
inline std::string text_cell(std::string_view text) {
  const std::string shown = printable(text);
  std::string cell = starts_like_formula(trim(text)) ? "\"'" : "\"";

  for (std::string_view rest = shown; !rest.empty(); rest.remove_prefix(1)) {
    cell.append(rest.front() == '"' ? 2 : 1, rest.front());
    cell.append(rest.front() == ';' && starts_like_formula(rest.substr(1)) ? 1 : 0, '\'');
  }
  return cell + '"';
}

}  // namespace hotlens::cli
