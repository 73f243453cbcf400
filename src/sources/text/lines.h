// The lines of a text file, and those of them that could not be read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/profile.h"
#include "sources/limits.h"
#include "support/progress.h"

namespace hotlens::text {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

constexpr bool is_space(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\r';
}

constexpr bool is_indented(std::string_view line) {
  return !line.empty() && is_space(line.front());
}

constexpr std::string_view trim_start(std::string_view text) {
  while (!text.empty() && is_space(text.front())) {
    text.remove_prefix(1);
  }
  return text;
}

constexpr std::string_view trim_end(std::string_view text) {
  while (!text.empty() && is_space(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

// A line end of another kind, or the zeros that a crash leaves in a file.
inline bool has_stray_byte(std::string_view line) {
  return line.find('\r') != std::string_view::npos || line.find('\0') != std::string_view::npos;
}

bool is_digits(std::string_view text);

// `# ...` or `// ...`, but not a frame that starts alike.
bool is_comment(std::string_view line);

class Lines {
 public:
  Lines(std::string file_name, std::string_view text, Progress* progress = nullptr);

  // The line comes without the spaces at its end. False after the last one.
  bool next(std::string_view& line);

  bool is_at_end() const { return rest_.empty(); }

  // An error about the latest line.
  Error error(std::string_view cause) const;

  // Notes that the latest line could not be read.
  void reject();

  // Warns of the rejected lines. `expected` says what they should have been.
  void report(std::string_view expected, Diagnostics& diagnostics) const;

 private:
  std::string file_name_;
  std::string_view rest_;
  char line_end_;
  uint64_t number_ = 0;
  std::string_view latest_;

  Progress* progress_;
  size_t reported_rest_;

  uint64_t rejected_count_ = 0;
  std::vector<uint64_t> first_rejected_;
  std::string example_;
};

}  // namespace hotlens::text
