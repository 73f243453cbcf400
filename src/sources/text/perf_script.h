// Reads the text that `perf script` prints.
#pragma once

#include "sources/loaded_profile.h"
#include "sources/text/lines.h"

namespace hotlens::text {

LoadedProfile read_perf_script(Lines lines);

}  // namespace hotlens::text
