#include "sources/text/frame_line.h"

#include "sources/text/words.h"
#include "support/text.h"

namespace hotlens::text {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr std::string_view inlined_mark = " (inlined)";

// Of a line without a call chain, which has its other fields after the frame.
std::string_view without_trailers(std::string_view text) {
  for (const std::string_view start : {" ABI:", " insn:", " ilen:", " 0x"}) {
    const size_t found = text.find(start);
    const bool is_branch = text.find("/0x", found) != npos;
    if (found != npos && (start != " 0x" || is_branch)) {
      text = text.substr(0, found);
    }
  }
  return trim_end(text);
}

// Symbols and paths both hold spaces and brackets, but a module starts with a slash or `[`.
size_t find_module(std::string_view text) {
  for (size_t open = text.rfind('('); open != npos && open != 0; open = text.rfind('(', open - 1)) {
    const std::string_view inside = text.substr(open + 1);
    if (is_space(text[open - 1]) && (inside.starts_with('/') || inside.starts_with('['))) {
      return open;
    }
  }

  // Old versions name only the file, or leave the brackets empty.
  const size_t open = text.rfind('(');
  const bool is_last_word = open != npos && open != 0 && is_space(text[open - 1]) &&
                            text.ends_with(')') && text.find(' ', open) == npos;
  const bool is_file = text.ends_with("()") || text.find('.', open) != npos;
  return is_last_word && is_file ? open : npos;
}

std::string_view without_offset(std::string_view symbol) {
  const size_t plus = symbol.rfind("+0x");
  const bool has_offset = plus != npos && parse_integer<uint64_t>(symbol.substr(plus + 1), 16);
  return has_offset ? symbol.substr(0, plus) : symbol;
}

}  // namespace

bool is_indented_as_frame(std::string_view line) {
  const bool has_tab = line.starts_with('\t');
  const Word word = take_first_word(line);
  return (has_tab || word.width > address_width) && parse_integer<uint64_t>(word.text, 16);
}

std::optional<FrameLine> parse_frame_line(std::string_view line) {
  const auto address = parse_integer<uint64_t>(take_first_word(line).text, 16);
  if (!address || has_stray_byte(line)) {
    return std::nullopt;
  }

  FrameLine frame = {*address};
  line = without_trailers(line);
  frame.is_inlined = take_suffix(line, inlined_mark);

  if (const size_t open = find_module(line); open != npos) {
    const size_t close = line.rfind(')');
    if (close == npos || close < open) {
      return std::nullopt;
    }

    frame.module = line.substr(open + 1, close - open - 1);
    take_suffix(frame.module, " (deleted)");
    line = line.substr(0, open);
  }

  frame.symbol = without_offset(trim_start(trim_end(line)));
  frame.symbol = frame.symbol == "[unknown]" ? "" : frame.symbol;
  return frame;
}

std::optional<SourceLine> parse_source_line(std::string_view line) {
  SourceLine source;
  source.is_inlined = take_suffix(line, inlined_mark);
  line = trim_start(line);

  // Without debug information, perf gives `module[address]` or `symbol+offset`.
  const size_t colon = line.rfind(':');
  const auto number =
      colon != npos ? parse_integer<uint32_t>(line.substr(colon + 1)) : std::nullopt;
  if (!number) {
    const size_t plus = line.rfind('+');
    const bool is_place = line.ends_with(']') || (plus != npos && is_digits(line.substr(plus + 1)));
    return is_place ? std::optional(source) : std::nullopt;
  }

  if (!line.starts_with("??:")) {
    source.file = line.substr(0, colon);
    source.line = *number;
  }
  return source;
}

bool is_trailer_line(std::string_view line) {
  return without_trailers(line).empty() || line.starts_with('|');
}

}  // namespace hotlens::text
