// Reads the text that `perf script` prints.
#pragma once

#include "sources/loaded_profile.h"
#include "sources/text/lines.h"

namespace hotlens::text {

// Whether only `perf script` would print such a line.
bool is_perf_script_line(std::string_view line);

LoadedProfile read_perf_script(Lines lines);

}  // namespace hotlens::text
