// Reads perf.data, as perf 3.x to 6.x write it.
#pragma once

#include "sources/input.h"
#include "sources/loaded_profile.h"

namespace hotlens::perf_data {

bool recognises(const Input& input);

// The profile is left for the caller to finish and resolve.
LoadedProfile read(const Input& input, const LoadContext& context);

}  // namespace hotlens::perf_data
