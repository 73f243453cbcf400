// Picks the events that a query is about.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/costs.h"
#include "model/profile.h"

namespace hotlens {

// One column of results: an event with its parts, or the same event on each kind of core of a
// hybrid CPU.
struct Measure {
  std::string name;
  std::vector<EventId> events;
  Unit unit = Unit::count;
  bool is_measured_by_weight = false;
  bool is_precise = false;
  Cost total;  // Of the samples that pass the filters.
};

// `cycles` for `cycles:ppp`, `cpu-cycles` and `cpu_core/cycles/u`.
std::string base_event_name(std::string_view name);

// `wanted` are whole names, base names or prefixes. With none, every event that has samples.
// Throws if one matches nothing. `wall` may also stand for a clock event plus `off-cpu`.
std::vector<Measure> choose_measures(const Profile& profile, std::span<const std::string> wanted);

// For results that have one number. With nothing wanted, the first event that has samples.
Measure choose_one_measure(const Profile& profile, std::span<const std::string> wanted);

}  // namespace hotlens
