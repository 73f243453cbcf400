#include "cli/listing/source_lines.h"

#include <fmt/format.h>

#include "analysis/name_match.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

constexpr size_t gap = 3;

// The last `scopes` scopes of a name, and the name itself.
std::string with_scopes(const std::string& name, size_t scopes) {
  const std::string bare = without_template_arguments(name);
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

}  // namespace

std::string describe_chain(std::span<const SourceFrame> chain, const Listing& listing,
                           size_t width) {
  std::vector<std::string> frames;

  for (const std::optional<size_t> scopes : {std::optional<size_t>(), {1}, {0}}) {
    frames = describe_frames(chain, listing, scopes);
    if (display_width(joined(frames)) <= width) {
      return joined(frames);
    }
  }

  // The outer frames are the user's own code more often than the inner ones.
  for (size_t dropped = 2; frames.size() > 3 && display_width(joined(frames)) > width; ++dropped) {
    frames.erase(frames.begin() + 1);
    frames[1] = fmt::format("({} more)", dropped);
  }
  return shorten_to_width(joined(frames), width);
}

void SourceLines::add_source(const SourceFrame& frame, StyledLine& line) const {
  if (frame.file == unknown_file || frame.line == 0) {
    line.add("no line", Style::faint);
    return;
  }

  const SourceFile& file = sources_[frame.file];
  const std::string text = display_source(trim(file.text.line(frame.line)));

  line.add(fmt::format("{}:{}", file_name_of(listing_.files[frame.file].path), frame.line),
           Style::faint);
  line.add(is_doubtful(file) ? " ≠" : "", Style::hot).add(text.empty() ? "" : "  ");
  line.add(cut_to_width(text, page_.room_after(line.width())), Style::source);
}

void SourceLines::print(std::span<const SourceFrame> chain, const StyledLine& margin) {
  const size_t room = page_.room_after(margin.width() + gap);
  const std::string inlined = chain.size() > 1 ? "in " + describe_chain(chain, listing_, room) : "";
  const bool is_new = std::exchange(last_chain_, inlined) != inlined;

  StyledLine line = margin;
  add_source(chain.back(), line);
  if (inlined.empty() || line.width() + gap + display_width(inlined) <= page_.room_after(0)) {
    page_.print(line.pad_to(line.width() + gap).add(inlined, Style::scope));
    return;
  }

  // A chain that does not fit beside the text stands above all the lines that share it.
  if (is_new) {
    page_.print(StyledLine(margin).add(inlined, Style::scope));
  }
  line = StyledLine(margin).add("↳ ", Style::scope);
  add_source(chain.back(), line);
  page_.print(line);
}

}  // namespace hotlens::cli
