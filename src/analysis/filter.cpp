#include "analysis/filter.h"

#include "support/error.h"
#include "support/text.h"

namespace hotlens {

TimeRange parse_time_range(std::string_view text) {
  const std::string_view separator = text.find("..") != std::string_view::npos ? ".." : ",";
  const size_t position = text.find(separator);
  const auto bound = [](std::string_view part, uint64_t absent) {
    return trim(part).empty() ? absent : parse_duration(part);
  };

  if (position != std::string_view::npos) {
    const auto start = bound(text.substr(0, position), 0);
    const auto end = bound(text.substr(position + separator.size()), UINT64_MAX);
    if (start && end && *start < *end) {
      return {*start, *end};
    }
  }

  throw Error::usage(
      "--time {}: expected START..END since the first sample, such as 1.5s..3s, ..200ms or 2s..",
      text);
}

std::vector<CpuRange> parse_cpu_list(std::string_view text) {
  std::vector<CpuRange> ranges;

  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view item = take_until(rest, ',');
    const size_t dash = item.find('-');
    const auto first = parse_integer<int32_t>(trim(item.substr(0, dash)));
    const auto last = dash == std::string_view::npos
                          ? first
                          : parse_integer<int32_t>(trim(item.substr(dash + 1)));

    if (!first || !last || *first > *last) {
      throw Error::usage("--cpu {}: expected numbers and ranges, such as 0,2-5", text);
    }
    ranges.push_back({*first, *last});
  }
  return ranges;
}

}  // namespace hotlens
