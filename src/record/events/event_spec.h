// Turns the name of an event, in perf's syntax, into what the kernel needs to know of it.
#pragma once

#include <string>
#include <vector>

#include "core/perf/abi.h"

namespace hotlens::record {

// Off by one from round numbers, so as not to run in step with the program's own timers.
constexpr unsigned default_frequency = 999;

// For the events that do not say themselves.
struct Rate {
  unsigned frequency = 0;  // Samples a second.
  uint64_t period = 0;     // Events a sample.
};

struct EventSpec {
  std::string name;
  std::string tracepoint;          // Its plain name, if it is one.
  perf_event_attr attribute = {};  // What to count, how often, and in which modes.
  bool has_chosen_modes = false;   // Otherwise the kernel is included if that is allowed.
  bool wants_best_precision = false;
};

// NAME[:MODIFIERS] or NAME/TERMS/[MODIFIERS], several joined by commas. A name is one of
// named_events(), `rHEX` or SYSTEM:TRACEPOINT. The terms are `period=`, `freq=` and `name=`.
std::vector<EventSpec> parse_events(std::string_view list, Rate rate);

// The hardware, software and cache events.
std::vector<EventSpec> named_events();

}  // namespace hotlens::record
