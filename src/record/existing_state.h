// Makes up the records that the kernel would have sent for what was there before the recording.
#pragma once

#include <optional>
#include <vector>

#include "record/writing/byte_builder.h"
#include "sources/perf_data/task_records.h"

namespace hotlens::record {

// The kernel's image and its modules.
void describe_kernel(ByteBuilder& out);

// The names of its threads, and its executable mappings.
void describe_process(int32_t pid, ByteBuilder& out);

// A switch record for each thread that is asleep, whose wait would otherwise have no start.
void describe_sleeping_threads(int32_t pid, ByteBuilder& out);

// One line of /proc/PID/maps. The path points into it.
std::optional<perf_data::MmapRecord> parse_maps_line(std::string_view line);

// On the clock of the samples.
uint64_t now_ns();

}  // namespace hotlens::record
