// Finds a perf event by the name that `perf list` gives it.
#pragma once

#include "agent/system/result.h"
#include "core/perf/abi.h"

namespace hotlens::agent {

// Fills in the type and the config. Knows the generic events, `rHEX` and `group:tracepoint`.
Result<perf_event_attr> look_up_event(const std::string& name);

}  // namespace hotlens::agent
