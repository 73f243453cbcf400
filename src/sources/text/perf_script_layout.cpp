#include "sources/text/perf_script_layout.h"

#include "sources/text/frame_line.h"
#include "sources/text/sample_line.h"

namespace hotlens::text {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr size_t surveyed_lines = 2000;

// No two lines touch, and yet some are further apart than others.
bool is_double_spaced(Lines lines) {
  bool has_narrow_gap = false;
  bool has_wide_gap = false;
  std::optional<size_t> gap;

  std::string_view line;
  for (size_t count = 0; count < surveyed_lines && lines.next(line); ++count) {
    if (line.empty()) {
      gap = gap ? std::optional(*gap + 1) : gap;
    } else if (gap == 0) {
      return false;
    } else {
      has_narrow_gap |= gap == 1;
      has_wide_gap |= gap > 1;
      gap = 0;
    }
  }
  return has_narrow_gap && has_wide_gap;
}

}  // namespace

bool is_perf_script_line(std::string_view line) {
  const SampleLine sample = parse_sample_line(line, true);
  if (sample.time_ns) {
    return true;
  }

  // Java's signatures have semicolons too, but a frame does not end in a number.
  const bool is_stack =
      line.find(';') != npos && is_digits(line.substr(line.find_last_of(" \t") + 1));
  const auto frame = parse_frame_line(line);
  return !is_stack && (!sample.frame.empty() || is_indented_as_frame(line) ||
                       (frame && !frame->module.empty()) ||
                       (!sample.event.empty() && (sample.tid >= 0 || sample.period)));
}

Layout survey(Lines lines) {
  Layout layout = {.is_double_spaced = is_double_spaced(lines)};
  size_t samples = 0;
  size_t timed = 0;
  size_t with_event = 0;

  std::string_view line;
  for (size_t count = 0; count < surveyed_lines && lines.next(line);) {
    if (line.empty() || is_comment(line)) {
      continue;
    }
    ++count;
    layout.is_padded |= trim_start(line).find("  ") != npos || line.find("    ") != npos;

    const SampleLine sample = parse_sample_line(line, false);
    const bool is_detail =
        is_indented_as_frame(line) || (is_indented(line) && sample.event.empty());
    if (sample.time_ns || !is_detail) {
      ++samples;
      timed += sample.time_ns ? 1 : 0;
      with_event += sample.event.empty() ? 0 : 1;
    }
  }

  layout.has_times = timed != 0;
  layout.has_events = 2 * with_event > samples;
  return layout;
}

}  // namespace hotlens::text
