// Makes one choice of event and filters fit recordings that do not hold quite the same things.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/selection.h"

namespace hotlens::diff {

using Profiles = std::span<const LoadedProfile* const>;

// The event's name without modifiers, and `cpu` for each recorder's word for CPU time.
std::string kind_of(const Measure& measure);

// One measure for each profile, all of the same thing. With nothing wanted, it is the first event
// that all have. Throws if there is none.
std::vector<Measure> choose_common_measure(Profiles profiles, std::span<const std::string> wanted);

// Takes out of each profile's filter the functions and modules that only other profiles have, such
// as one that the change has removed.
void fit_filters(Profiles profiles, std::span<Filter> filters);

}  // namespace hotlens::diff
