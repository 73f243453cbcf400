#include "sources/text/sample_line.h"

#include <algorithm>

#include "sources/text/words.h"
#include "support/text.h"

namespace hotlens::text {
namespace {

constexpr size_t npos = std::string_view::npos;

// The least widths that perf prints them with.
constexpr size_t id_width = 5;
constexpr size_t period_width = 10;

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
  std::string_view rest = line.substr(start + anchor.size());
  sample.time_ns = parse_time(anchor);
  if (sample.time_ns) {
    parse_period_and_event(rest, sample);
  } else {
    sample.event = anchor.substr(0, anchor.size() - 1);
  }

  parse_task(line.substr(0, start), is_padded, sample);
  sample.frame = find_frame(rest, is_padded);
  return sample;
}

}  // namespace hotlens::text
