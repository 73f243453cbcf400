#include "cli/listing/page.h"

#include <fmt/format.h>

#include "analysis/annotation/sampled_blobs.h"
#include "analysis/code_category.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

constexpr size_t tab_width = 8;
constexpr size_t longest_source_line = 1000;  // Generated files can be one line.
constexpr size_t least_room = 20;
constexpr size_t most_missing_sources = 3;

std::string describe_missing(const std::string& path, const SourceFile& file) {
  std::vector<std::string> outcomes;

  for (const Attempt& attempt : file.attempts) {
    if (attempt.path != path) {
      outcomes.push_back(fmt::format("{}: {}", attempt.path, attempt.outcome));
    } else {
      outcomes.insert(outcomes.begin(), attempt.outcome);
    }
  }
  return fmt::format("{}: {}", path, fmt::join(outcomes, "; "));
}

std::optional<std::string_view> fix_for_language(std::string_view missing_path) {
  if (missing_path.ends_with(".java")) {
    return "Pass a folder, a jar or the JDK's src.zip as --source-path.";
  }
  if (missing_path.ends_with(".go") && !missing_path.starts_with('/')) {
    return "Pass the folder above these paths as --source-path: for Go's own, $(go env "
           "GOROOT)/src.";
  }
  if (missing_path.starts_with("/rustc/")) {
    return "For Rust's library, run `rustup component add rust-src` and pass --source-map "
           "/rustc/HASH=$(rustc --print sysroot)/lib/rustlib/src/rust";
  }
  return std::nullopt;
}

}  // namespace

StyledLine& StyledLine::add(std::string_view text, Style style) {
  const std::string safe = printable(text);

  text_ += painter_->paint(safe, style);
  width_ += display_width(safe);
  return *this;
}

StyledLine& StyledLine::add_right_aligned(std::string_view text, size_t width, Style style) {
  return pad_to(width_ + width - std::min(width, display_width(text))).add(text, style);
}

StyledLine& StyledLine::pad_to(size_t column) {
  text_.append(column - std::min(column, width_), ' ');
  width_ = std::max(width_, column);
  return *this;
}

std::string_view StyledLine::text() const {
  return std::string_view(text_).substr(0, text_.find_last_not_of(' ') + 1);
}

Page::Page(Output& output)
    : output_(output), painter_(output.descriptor()), width_(terminal_width(output.descriptor())) {}

size_t Page::room_after(size_t used) const {
  return width_ ? std::max(*width_, used + least_room) - used : SIZE_MAX / 2;
}

void Page::print(const StyledLine& line) {
  output_.write(line.text());
  output_.write("\n");
}

void Page::print_note(std::string_view label, std::string_view text, Style style) {
  const size_t indent = label.size() + 1;
  StyledLine current = line().add(label, style);

  while (!text.empty()) {
    const std::string_view word = take_until(text, ' ');
    if (current.width() >= indent && current.width() + 1 + word.size() > room_after(0)) {
      print(current);
      current = line().pad_to(indent - 1);
    }
    current.add(" ").add(word);
  }
  print(current);
}

std::string display_source(std::string_view line) {
  const bool is_cut = line.size() > longest_source_line;
  line = line.substr(0, longest_source_line);
  std::string text;
  size_t width = 0;

  while (!line.empty()) {
    const std::string piece = printable(take_until(line, '\t'));
    const size_t padding = tab_width - (width + display_width(piece)) % tab_width;

    text.append(piece).append(padding, ' ');
    width += display_width(piece) + padding;
  }
  return text.substr(0, text.find_last_not_of(' ') + 1) + (is_cut ? "…" : "");
}

std::string cut_to_width(std::string text, size_t width) {
  if (text.size() <= width || display_width(text) <= width) {
    return text;
  }
  return std::string(prefix_of_width(text, width - 1)) + "…";
}

std::string format_range(ElfRange range) {
  return fmt::format("[{:#x}, {:#x}]", range.start.value, range.end.value);
}

void print_blob_header(const CodeBlob& blob, std::string_view lead, Page& page) {
  const std::string extent =
      fmt::format(" {} ({} bytes)", format_range(range_of(blob)), blob.range.size());
  const std::string id = blob.compile_id != 0 ? fmt::format(", id {}", blob.compile_id) : "";
  const std::string kind = "  " + describe_kind(blob) + id;

  const size_t room = page.room_after(lead.size() + extent.size());
  StyledLine line = page.line().add(lead, Style::heading);
  line.add(shorten_to_width(printable(blob.name), room), Style::heading).add(extent);
  page.print(line.add(kind.size() <= page.room_after(line.width()) ? kind : "", Style::faint));
}

bool is_doubtful(const SourceFile& file) {
  return file.state == SourceState::differs || file.state == SourceState::newer;
}

void print_listing_notes(const Listing& listing, std::span<const Measure> measures, Page& page) {
  std::vector<std::string_view> imprecise;
  for (const Measure& measure : measures) {
    if (!measure.is_precise) {
      imprecise.push_back(measure.name);
    }
  }

  if (!imprecise.empty()) {
    page.print_note(
        "skid:", fmt::format("{} {} not precise, so samples land after the slow "
                             "instruction, often on the next.",
                             fmt::join(imprecise, " and "), imprecise.size() == 1 ? "is" : "are"));
  }
  for (const std::string& caveat : listing.caveats) {
    page.print_note("note:", caveat);
  }
  for (const ListedFunction& function : listing.functions) {
    if (function.may_lack_loops) {
      page.print_note("note:", function.name +
                                   " has an indirect jump whose targets are not known. Loops "
                                   "through it are missing or incomplete.");
    }
  }
}

void print_source_notes(const Listing& listing, const ListedSources& sources, Page& page) {
  size_t missing = 0;
  std::string_view fix =
      "Pass --source-map OLD=NEW for a tree that has moved, or set DEBUGINFOD_URLS.";

  for (const auto& [id, file] : sources.looked_up()) {
    if (const std::string& path = listing.files[id].path; file.state == SourceState::missing) {
      fix = fix_for_language(path).value_or(fix);
    }

    if (file.state == SourceState::differs) {
      page.print_note("source:",
                      file.found_at +
                          " differs from the file that was compiled. Its "
                          "lines, marked ≠, may be the wrong ones.",
                      Style::hot);
    } else if (file.state == SourceState::newer) {
      page.print_note("source:", file.found_at +
                                     " is newer than the binary. Its lines, marked ≠, "
                                     "may be the wrong ones.");
    } else if (file.state == SourceState::missing && ++missing <= most_missing_sources) {
      page.print_note("source:", describe_missing(listing.files[id].path, file));
    }
  }

  if (missing != 0) {
    const size_t others = missing - std::min(missing, most_missing_sources);
    const std::string rest = others != 0 ? count_of(others, "more file") + " not found. " : "";
    page.print_note("       ", rest + std::string(fix));
  }
}

}  // namespace hotlens::cli
