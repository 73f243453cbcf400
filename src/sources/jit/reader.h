// Opens a jitdump by itself. It has no samples, so all that there is to show is what it holds.
#pragma once

#include "sources/input.h"
#include "sources/loaded_profile.h"

namespace hotlens::jit {

bool recognises(const Input& input);
LoadedProfile read(const Input& input);

}  // namespace hotlens::jit
