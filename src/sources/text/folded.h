// Reads folded stacks: lines of `root;...;leaf COUNT`.
#pragma once

#include "sources/loaded_profile.h"
#include "sources/text/lines.h"

namespace hotlens::text {

bool is_folded_line(std::string_view line);

LoadedProfile read_folded(Lines lines);

}  // namespace hotlens::text
