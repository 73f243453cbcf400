// Opens a pack. It is unpacked into the cache, where the next command finds it again.
#pragma once

#include "sources/input.h"
#include "symbols/search_context.h"

namespace hotlens::pack {

bool recognises(const Input& input);

// Returns the path of its recording, and adds its other files to the places to search.
std::string open(const Input& input, SearchOptions& search);

}  // namespace hotlens::pack
