// Writes the weights of events with their units.
#pragma once

#include <string>

#include "model/profile.h"
#include "support/text.h"

namespace hotlens {

inline std::string format_weight(uint64_t weight, Unit unit) {
  if (unit == Unit::nanoseconds) {
    return format_duration(weight);
  }
  return unit == Unit::bytes ? format_bytes(weight) : format_count(weight);
}

// For the title of a column.
constexpr std::string_view unit_title(Unit unit) {
  if (unit == Unit::nanoseconds) {
    return "Time";
  }
  return unit == Unit::bytes ? "Bytes" : "Events";
}

}  // namespace hotlens
