// Opens a recording of any format that hotlens reads.
#pragma once

#include <string>

#include "sources/loaded_profile.h"

namespace hotlens {

// The format is known from the content, not from the name. An empty path stands for the latest
// default recording.
LoadedProfile load_profile(const std::string& path, const LoadContext& context);

}  // namespace hotlens
