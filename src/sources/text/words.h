// Splits a line into words, and keeps how far each was padded.
#pragma once

#include <algorithm>

#include "sources/text/lines.h"

namespace hotlens::text {

// perf pads an address to this many columns.
constexpr size_t address_width = 16;

struct Word {
  std::string_view text;
  size_t width = 0;  // With the spaces before it, less the one that separates fields.
};

inline Word take_first_word(std::string_view& text) {
  const std::string_view start = trim_start(text);
  const size_t spaces = text.size() - start.size();
  const size_t size = std::ranges::find_if(start, is_space) - start.begin();

  text = start.substr(size);
  return {start.substr(0, size), size + spaces - (spaces != 0 ? 1 : 0)};
}

inline bool take_suffix(std::string_view& text, std::string_view suffix) {
  const bool is_there = text.ends_with(suffix);
  text.remove_suffix(is_there ? suffix.size() : 0);
  return is_there;
}

}  // namespace hotlens::text
