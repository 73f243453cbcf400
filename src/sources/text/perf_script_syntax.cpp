#include "sources/text/perf_script_syntax.h"

#include <algorithm>

#include "sources/text/lines.h"
#include "support/text.h"

namespace hotlens::text {
namespace {

constexpr size_t npos = std::string_view::npos;

// The least widths that perf prints them with.
constexpr size_t id_width = 5;
constexpr size_t period_width = 10;
constexpr size_t address_width = 16;

constexpr std::string_view inlined_mark = " (inlined)";

struct Word {
  std::string_view text;
  size_t width = 0;  // With the spaces before it, less the one that separates fields.
};

Word take_first_word(std::string_view& text) {
  const std::string_view start = trim_start(text);
  const size_t spaces = text.size() - start.size();
  const size_t size = std::ranges::find_if(start, is_space) - start.begin();

  text = start.substr(size);
  return {start.substr(0, size), size + spaces - (spaces != 0 ? 1 : 0)};
}

// Shows the words of a text one by one, from its end.
class WordsFromEnd {
 public:
  explicit WordsFromEnd(std::string_view text) : before_(trim_end(text)) { advance(); }

  const Word& last() const { return last_; }
  std::string_view text() const { return text_; }

  void advance() {
    text_ = before_;
    const size_t start =
        std::find_if(text_.rbegin(), text_.rend(), is_space).base() - text_.begin();
    before_ = trim_end(text_.substr(0, start));
    last_ = {text_.substr(start), text_.size() - before_.size() - (before_.empty() ? 0 : 1)};
  }

 private:
  std::string_view text_;
  std::string_view before_;
  Word last_;
};

bool has_only(std::string_view text, std::string_view letters) {
  return !text.empty() && text.find_first_not_of(letters) == npos;
}

bool take_suffix(std::string_view& text, std::string_view suffix) {
  const bool is_there = text.ends_with(suffix);
  text.remove_suffix(is_there ? suffix.size() : 0);
  return is_there;
}

// `1234.567890:`
std::optional<uint64_t> parse_time(std::string_view word) {
  if (!take_suffix(word, ":")) {
    return std::nullopt;
  }

  const auto seconds = parse_integer<uint32_t>(take_until(word, '.'));
  auto fraction =
      word.size() >= 3 && word.size() <= 9 ? parse_integer<uint64_t>(word) : std::nullopt;
  if (!seconds || !fraction) {
    return std::nullopt;
  }

  for (size_t digits = word.size(); digits < 9; ++digits) {
    *fraction *= 10;
  }
  return *seconds * uint64_t{1'000'000'000} + *fraction;
}

std::optional<int32_t> parse_cpu(std::string_view word) {
  const bool is_bracketed = word.size() >= 5 && word.starts_with('[') && word.ends_with(']');
  return is_bracketed ? parse_integer<int32_t>(word.substr(1, word.size() - 2)) : std::nullopt;
}

// `1234` or `1234/1235`.
bool parse_ids(std::string_view word, SampleLine& line) {
  const size_t slash = word.find('/');
  const auto pid = slash != npos ? parse_integer<int32_t>(word.substr(0, slash)) : -1;
  const auto tid = parse_integer<int32_t>(word.substr(slash + 1));

  if (pid && tid) {
    line.pid = *pid;
    line.tid = *tid;
  }
  return pid && tid;
}

bool is_number_field(std::string_view word) {
  SampleLine ignored;
  return parse_cpu(word) || parse_ids(word, ignored);
}

void skip_date_and_misc(WordsFromEnd& words) {
  const auto is_like = [](std::string_view word, char separator) {
    return std::ranges::count(word, separator) == 2 && has_only(word, "0123456789:.-");
  };

  for (const char separator : {':', '-'}) {
    if (is_like(words.last().text, separator)) {
      words.advance();
    }
  }

  WordsFromEnd earlier = words;
  earlier.advance();
  if (has_only(words.last().text, "KUHGg") && is_number_field(earlier.last().text)) {
    words = earlier;
  }
}

// What comes before the time. Without a time, the period is a part of it.
void parse_task(std::string_view text, bool is_padded, SampleLine& line) {
  WordsFromEnd words(text);

  // No thread has an id of eight digits.
  const Word last = words.last();
  if (!line.time_ns && is_digits(last.text) &&
      (last.width >= period_width || last.text.size() > 7)) {
    line.period = parse_integer<uint64_t>(last.text);
    words.advance();
  }

  skip_date_and_misc(words);
  if (const auto cpu = parse_cpu(words.last().text)) {
    line.cpu = *cpu;
    words.advance();
  }

  const Word ids = words.last();
  const size_t width =
      ids.width - (ids.text.size() - std::min(ids.text.find('/'), ids.text.size()));
  if ((width >= id_width || !is_padded) && parse_ids(ids.text, line)) {
    words.advance();
  }
  line.comm = trim_start(words.text());
}

// Data addresses and weights are printed in the same way, but before the ip.
std::string_view find_frame(std::string_view text, bool is_padded) {
  std::string_view frame;

  for (bool is_first = true; !text.empty(); is_first = false) {
    const std::string_view start = trim_start(text);
    const Word word = take_first_word(text);

    const bool is_in_place = is_padded ? word.width >= address_width : is_first;
    const bool is_physical_address = text.empty() && !frame.empty();
    if (is_in_place && !is_physical_address && parse_integer<uint64_t>(word.text, 16)) {
      frame = start;
    }
  }
  return frame;
}

// The word that ends the fields of the task: the time, or else the event. A thread's name may end
// with a colon too, but does not follow a number.
std::string_view find_anchor(std::string_view line) {
  std::string_view anchor;
  std::string_view previous;
  bool follows_number = false;

  while (!line.empty()) {
    const std::string_view word = take_first_word(line).text;
    if (word.size() > 1 && word.ends_with(':')) {
      if (parse_time(word)) {
        return word;
      }
      if (anchor.empty() || (!follows_number && is_number_field(previous))) {
        anchor = word;
        follows_number = is_number_field(previous);
      }
    }
    previous = word;
  }
  return anchor;
}

// `rest` follows the time.
void parse_period_and_event(std::string_view& rest, SampleLine& line) {
  std::string_view after = rest;
  Word word = take_first_word(after);

  // An ip may be all digits too, but is wider.
  if (is_digits(word.text) && word.width < address_width) {
    line.period = parse_integer<uint64_t>(word.text);
    rest = after;
    word = take_first_word(after);
  }
  if (take_suffix(word.text, ":")) {
    line.event = word.text;
    rest = after;
  }
}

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

SampleLine parse_sample_line(std::string_view line, bool is_padded) {
  SampleLine sample;
  const std::string_view anchor = find_anchor(line);
  const std::string_view bare_frame =
      is_padded && !parse_time(anchor) ? find_frame(line, true) : "";

  // A colon in a symbol is no event.
  if (anchor.empty() || (!bare_frame.empty() && bare_frame.data() < anchor.data())) {
    sample.frame = bare_frame;
    parse_task(line.substr(0, line.size() - bare_frame.size()), is_padded, sample);
    return sample;
  }

  const size_t start = anchor.data() - line.data();
  sample.rest = line.substr(start + anchor.size());
  sample.time_ns = parse_time(anchor);
  if (sample.time_ns) {
    parse_period_and_event(sample.rest, sample);
  } else {
    sample.event = anchor.substr(0, anchor.size() - 1);
  }

  parse_task(line.substr(0, start), is_padded, sample);
  sample.frame = find_frame(sample.rest, is_padded);
  return sample;
}

bool is_indented_as_frame(std::string_view line) {
  const bool has_tab = line.starts_with('\t');
  const Word word = take_first_word(line);
  return (has_tab || word.width > address_width) && parse_integer<uint64_t>(word.text, 16);
}

std::optional<FrameLine> parse_frame_line(std::string_view line) {
  const auto address = parse_integer<uint64_t>(take_first_word(line).text, 16);
  if (!address || line.find('\r') != npos) {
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
