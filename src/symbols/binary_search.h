// Finds the very binary that ran. A file from another build is never taken.
#pragma once

#include "model/code.h"
#include "symbols/file_search.h"

namespace hotlens {

FoundFile find_binary(const Code& code, const SearchContext& context);

// False if perf took the build id from a file that replaced the mapped one during the recording.
bool is_build_id_trusted(const Code& code, const Origin& origin);

}  // namespace hotlens
