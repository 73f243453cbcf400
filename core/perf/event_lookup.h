// Finds a perf event by the name that `perf list` gives it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/perf/abi.h"

namespace hotlens::perf {

// The attributes have only their type, size and config.
perf_event_attr event_attribute(uint32_t type, uint64_t config);

// Those that every kernel has a name for, and that can be sampled.
std::vector<perf_event_attr> generic_events();

// A generic event, under any of its names, or `rHEX`.
std::optional<perf_event_attr> find_event(std::string_view name);

// Where tracefs may be mounted.
constexpr std::array<std::string_view, 2> tracefs_roots = {"/sys/kernel/tracing",
                                                           "/sys/kernel/debug/tracing"};

// The folder that describes `GROUP:NAME`, from the root of tracefs. Its file `id` holds the config.
std::string tracepoint_folder(std::string_view name);

}  // namespace hotlens::perf
