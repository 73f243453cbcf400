// The cells of the CSV that commands print.
#pragma once

#include <string>
#include <string_view>

#include "support/terminal.h"
#include "support/text.h"

namespace hotlens::cli {

// A spreadsheet would run text that starts like a formula. An apostrophe keeps it text.
inline std::string text_cell(std::string_view text) {
  const std::string_view start = trim(text).substr(0, 1);
  const bool looks_like_formula = start.find_first_of("=+-@") != std::string_view::npos;

  std::string cell = looks_like_formula ? "\"'" : "\"";
  for (const char letter : printable(text)) {
    cell.append(letter == '"' ? 2 : 1, letter);
  }
  return cell + '"';
}

}  // namespace hotlens::cli
