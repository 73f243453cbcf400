// The input of a comparison: the runs before a change, and those after it.
#pragma once

#include <optional>
#include <vector>

#include "analysis/selection.h"

namespace hotlens::diff {

enum class Side : uint8_t { before, after };

constexpr std::string_view side_name(Side side) {
  return side == Side::before ? "before" : "after";
}

struct Run {
  Side side = Side::before;
  const Selection* selection = nullptr;
  size_t measure = 0;             // Of the selection.
  std::optional<TimeRange> time;  // That of its filter, which makes the run shorter.

  const Profile& profile() const { return selection->profile(); }
  const Measure& event() const { return selection->measures()[measure]; }

  // Zero if it is not known.
  uint64_t duration_ns() const {
    const TimeRange range = time.value_or(TimeRange());
    const uint64_t end_ns = std::min(range.end_ns, profile().duration_ns());
    return end_ns - std::min(range.start_ns, end_ns);
  }
};

}  // namespace hotlens::diff
