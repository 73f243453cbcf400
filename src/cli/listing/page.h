// What the parts of an annotated page share: where it goes, and its headings and notes.
#pragma once

#include <span>

#include "analysis/annotation/listed_sources.h"
#include "cli/style.h"
#include "support/output.h"

namespace hotlens::cli {

// A line of coloured pieces that knows its width. The text may be anybody's.
class StyledLine {
 public:
  explicit StyledLine(const Painter& painter) : painter_(&painter) {}

  StyledLine& add(std::string_view text, Style style = Style::plain);
  StyledLine& add_right_aligned(std::string_view text, size_t width, Style style = Style::plain);
  StyledLine& pad_to(size_t column);

  size_t width() const { return width_; }
  std::string_view text() const;

 private:
  const Painter* painter_;
  std::string text_;
  size_t width_ = 0;
};

class Page {
 public:
  explicit Page(Output& output);

  Output& output() { return output_; }
  StyledLine line() const { return StyledLine(painter_); }

  // The columns that are left on a line. Without a terminal there is no end to them.
  size_t room_after(size_t used) const;

  void print(const StyledLine& line);
  void skip_line() { output_.write("\n"); }

  // Wrapped between words, with a hanging indent.
  void print_note(std::string_view label, std::string_view text, Style style = Style::warm);

 private:
  Output& output_;
  Painter painter_;
  std::optional<size_t> width_;
};

// Printable, with tabs expanded and no space at its end.
std::string display_source(std::string_view line);

// Cuts printable text short, and keeps its start.
std::string cut_to_width(std::string text, size_t width);

// `[0x1160, 0x11c4]`, where the end is the byte after the last.
std::string format_range(ElfRange range);

// `name [start, end] (N bytes)`, and what kind of blob it is.
void print_blob_header(const CodeBlob& blob, std::string_view lead, Page& page);

bool is_doubtful(const SourceFile& file);

// Says what limits the trust that a listing deserves.
void print_listing_notes(const Listing& listing, std::span<const Measure> measures, Page& page);
void print_source_notes(const Listing& listing, const ListedSources& sources, Page& page);

}  // namespace hotlens::cli
