#include "sources/text/lines.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace hotlens::text {
namespace {

constexpr size_t most_listed_lines = 10;
constexpr size_t longest_example = 60;
constexpr uint64_t lines_per_report = 4096;

// Old Macs end their lines with a carriage return alone.
char line_end_of(std::string_view text) {
  text = trim(text);
  return text.find('\n') == std::string_view::npos && text.find('\r') != std::string_view::npos
             ? '\r'
             : '\n';
}

}  // namespace

bool is_digits(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](char letter) { return letter >= '0' && letter <= '9'; });
}

bool is_comment(std::string_view line) {
  line = trim_start(line);

  // Ruby has `#<Class:File>#open`, and perf calls memory without a file `//anon`.
  return (line.starts_with('#') && !line.starts_with("#<")) ||
         (line.starts_with("//") && !line.starts_with("//anon"));
}

Lines::Lines(std::string file_name, std::string_view text, Progress* progress)
    : file_name_(std::move(file_name)),
      rest_(text),
      line_end_(line_end_of(text)),
      progress_(progress),
      reported_rest_(text.size()) {}

bool Lines::next(std::string_view& line) {
  if (rest_.empty()) {
    return false;
  }

  // Files that were joined have a mark at the start of each.
  line = trim_end(take_until(rest_, line_end_));
  line.remove_prefix(line.starts_with(utf8_mark) ? utf8_mark.size() : 0);
  latest_ = line;

  if (++number_ % lines_per_report == 0 && progress_ != nullptr) {
    progress_->advance(std::exchange(reported_rest_, rest_.size()) - rest_.size());
  }
  return true;
}

Error Lines::error(std::string_view cause) const {
  return Error("{}: line {}: {}", file_name_, number_, cause);
}

void Lines::reject() {
  if (++rejected_count_ == 1) {
    const std::string_view text = trim_start(latest_);
    example_ = text.substr(0, longest_example);
    example_ += text.size() > longest_example ? "..." : "";
  }
  if (first_rejected_.size() < most_listed_lines) {
    first_rejected_.push_back(number_);
  }
}

void Lines::report(std::string_view expected, Diagnostics& diagnostics) const {
  if (rejected_count_ == 0) {
    return;
  }

  const uint64_t unlisted = rejected_count_ - first_rejected_.size();
  diagnostics.warnings.push_back(
      fmt::format("{}: {} {}{}: not {}, skipped: {}", file_name_,
                  rejected_count_ == 1 ? "line" : "lines", fmt::join(first_rejected_, ", "),
                  unlisted != 0 ? fmt::format(" and {} more", format_count(unlisted)) : "",
                  expected, example_));
  diagnostics.oddities["lines that could not be read, skipped"] += rejected_count_;
}

}  // namespace hotlens::text
