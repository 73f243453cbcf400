// Adds waits to a profile, as the event `off-cpu` with the parts `sleeping` and `preempted`.
#pragma once

#include "sources/perf_data/code_table.h"
#include "sources/perf_data/location_table.h"
#include "sources/perf_data/wait_tracker.h"

namespace hotlens::perf_data {

// `switch_stacks` are those of the samples at switches. A wait that has none gets a frame that says
// only how it waited.
void add_wait_samples(std::span<const Wait> waits, std::span<const StackId> switch_stacks,
                      CodeTable& codes, LocationTable& locations, Profile& profile);

}  // namespace hotlens::perf_data
