// perf's names for the events that every kernel knows.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/perf/abi.h"

namespace hotlens::perf {

// Each is indexed by the attribute's config, or by one byte of it for the cache events.
constexpr std::array<std::string_view, 10> hardware_event_names = {"cycles",
                                                                   "instructions",
                                                                   "cache-references",
                                                                   "cache-misses",
                                                                   "branches",
                                                                   "branch-misses",
                                                                   "bus-cycles",
                                                                   "stalled-cycles-frontend",
                                                                   "stalled-cycles-backend",
                                                                   "ref-cycles"};

constexpr std::array<std::string_view, 12> software_event_names = {
    "cpu-clock",        "task-clock",   "page-faults",  "context-switches",
    "cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
    "emulation-faults", "dummy",        "bpf-output",   "cgroup-switches"};

constexpr std::array<std::string_view, 7> cache_names = {"L1-dcache", "L1-icache", "LLC", "dTLB",
                                                         "iTLB",      "branch",    "node"};

// Such as `cycles` or `LLC-load-misses`, without modifiers. Other events get their numbers.
std::string event_name(const perf_event_attr& attribute);

// `cycles` for `cpu-cycles`, and so on. Any other name stays as it is.
std::string_view without_alias(std::string_view name);

// Whether its periods are nanoseconds.
constexpr bool is_clock_event(const perf_event_attr& attribute) {
  return attribute.type == PERF_TYPE_SOFTWARE && (attribute.config == PERF_COUNT_SW_CPU_CLOCK ||
                                                  attribute.config == PERF_COUNT_SW_TASK_CLOCK);
}

}  // namespace hotlens::perf
