// The lines between instructions that say where in the source they come from.
#pragma once

#include "cli/listing/page.h"

namespace hotlens::cli {

inline bool has_line(const SourceFrame& frame) {
  return frame.file != unknown_file && frame.line != 0;
}

class SourceLines {
 public:
  SourceLines(const Listing& listing, ListedSources& sources, Page& page)
      : listing_(listing), sources_(sources), page_(page) {}

  // `file:line` if there is neither text nor an inlined call to show, which needs no line of its
  // own.
  std::string bare_position(std::span<const SourceFrame> chain) const;

  // Prints `file:line`, the text, and the inline chain, each line after a copy of `margin`.
  void print(std::span<const SourceFrame> chain, const StyledLine& margin);

 private:
  std::string position_of(const SourceFrame& frame) const;
  void add_source(const SourceFrame& frame, StyledLine& line) const;

  const Listing& listing_;
  ListedSources& sources_;
  Page& page_;
  std::string last_chain_;
};

// From the innermost function outwards, each caller with the line of its call:
// `mix ← hot:12 ← main:20`. To fit the width it loses scopes, then frames in the middle.
std::string describe_chain(std::span<const SourceFrame> chain, const Listing& listing,
                           size_t width);

}  // namespace hotlens::cli
