#include "cli/listing/source_lines.h"

#include <fmt/format.h>

#include "analysis/name_match.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

constexpr size_t gap = 3;

// The last `scopes` scopes of a name, and the name itself.
std::string with_scopes(const std::string& name, size_t scopes) {
  std::string bare = without_template_arguments(name);
  size_t start = bare.size();

  for (size_t count = 0; count <= scopes; ++count) {
    start = start != 0 ? bare.rfind("::", start - 1) : std::string::npos;
    if (start == std::string::npos) {
      return bare;
    }
  }
  return bare.substr(start + 2);
}

std::vector<std::string> describe_frames(std::span<const SourceFrame> chain, const Listing& listing,
                                         std::optional<size_t> scopes) {
  std::vector<std::string> frames;

  for (auto frame = chain.rbegin(); frame != chain.rend(); ++frame) {
    const std::string& name = listing.names[frame->name].name;
    frames.push_back(printable(scopes ? with_scopes(name, *scopes) : name));

    if (frame != chain.rbegin() && frame->line != 0) {
      frames.back() += fmt::format(":{}", frame->line);
    }
  }
  return frames;
}

std::string joined(const std::vector<std::string>& frames) {
  return fmt::format("{}", fmt::join(frames, " ← "));
}

// With as many scopes as fit.
std::optional<std::string> fit_chain(std::span<const SourceFrame> chain, const Listing& listing,
                                     size_t width) {
  for (const std::optional<size_t> scopes : {std::optional<size_t>(), {1}, {0}}) {
    std::string text = joined(describe_frames(chain, listing, scopes));
    if (display_width(text) <= width) {
      return text;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string describe_chain(std::span<const SourceFrame> chain, const Listing& listing,
                           size_t width) {
  if (auto whole = fit_chain(chain, listing, width)) {
    return std::move(*whole);
  }

  // The outer frames are the user's own code more often than the inner ones.
  std::vector<std::string> frames = describe_frames(chain, listing, 0);
  for (size_t dropped = 2; frames.size() > 3 && display_width(joined(frames)) > width; ++dropped) {
    frames.erase(frames.begin() + 1);
    frames[1] = fmt::format("({} more)", dropped);
  }
  return shorten_to_width(joined(frames), width);
}

std::string SourceLines::position_of(const SourceFrame& frame) const {
  const std::string_view file = file_name_of(listing_.files[frame.file].path);
  return has_line(frame) ? fmt::format("{}:{}", printable(file), frame.line) : "no line";
}

std::string SourceLines::bare_position(std::span<const SourceFrame> chain) const {
  const SourceFrame& frame = chain.back();
  const bool has_text = has_line(frame) && sources_[frame.file].state != SourceState::missing;
  return chain.size() == 1 && !has_text ? position_of(frame) : "";
}

void SourceLines::add_source(const SourceFrame& frame, StyledLine& line) const {
  line.add(position_of(frame), Style::faint);
  if (!has_line(frame)) {
    return;
  }

  const SourceFile& file = sources_[frame.file];
  const std::string text = display_source(trim(file.text.line(frame.line)));
  line.add(is_doubtful(file) ? " ≠" : "", Style::hot).add(text.empty() ? "" : "  ");
  line.add(cut_to_width(text, page_.room_after(line.width())), Style::source);
}

void SourceLines::print(std::span<const SourceFrame> chain, const StyledLine& margin) {
  const std::string lead = "in ";
  StyledLine line = margin;
  add_source(chain.back(), line);

  const size_t used = line.width() + gap + lead.size();
  const auto beside = fit_chain(chain, listing_, std::max(page_.room_after(0), used) - used);
  if (chain.size() == 1 || beside) {
    line.pad_to(line.width() + gap).add(chain.size() > 1 ? lead + *beside : "", Style::scope);
    page_.print(line);
    last_chain_.clear();
    return;
  }

  // A chain that does not fit beside the text stands above all the lines that share it.
  const std::string inlined =
      lead + describe_chain(chain, listing_, page_.room_after(margin.width() + lead.size()));
  if (std::exchange(last_chain_, inlined) != inlined) {
    page_.print(StyledLine(margin).add(inlined, Style::scope));
  }
  line = StyledLine(margin).add("↳ ", Style::scope);
  add_source(chain.back(), line);
  page_.print(line);
}

}  // namespace hotlens::cli
