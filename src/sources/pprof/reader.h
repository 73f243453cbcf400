// Reads pprof's protocol buffers.
#pragma once

#include "sources/input.h"
#include "sources/loaded_profile.h"

namespace hotlens::pprof {

// The format has no magic number, so this wants an extended head.
bool recognises(const Input& input);

// The profile is left for the caller to finish and resolve.
LoadedProfile read(const Input& input, const LoadContext& context);

}  // namespace hotlens::pprof
