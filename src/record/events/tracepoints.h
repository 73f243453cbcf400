// The kernel's tracepoints, as tracefs describes them. All of these throw if it cannot be read.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hotlens::record {

// A name is SYSTEM:TRACEPOINT.
uint64_t tracepoint_id(std::string_view name);
std::vector<std::string> all_tracepoints();

// The header section that describes the fields of these tracepoints, without which perf refuses a
// file that has any. The layout is that of trace-cmd.dat(5), version 6.
std::string tracing_data(const std::vector<std::string>& names);

}  // namespace hotlens::record
