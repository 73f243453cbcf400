// Reads what other tools call modules and builds.
#pragma once

#include <string_view>

#include "core/build_id.h"

namespace hotlens {

constexpr std::string_view jit_module = "[jit]";

// The event of `perf record --off-cpu`. Its periods are nanoseconds.
constexpr std::string_view perf_off_cpu_event = "offcpu-time";

// The path, or the word in brackets, under which the reader of perf.data has this module.
std::string_view module_path(std::string_view module);

// Empty unless all of the text is hexadecimal.
BuildId parse_build_id(std::string_view hex);

}  // namespace hotlens
