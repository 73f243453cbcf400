// Opens recordings of any format that hotlens reads.
#pragma once

#include <span>
#include <string>

#include "sources/loaded_profile.h"

namespace hotlens {

// Files and folders, as one profile. The samples of several files, or of a folder, get the labels
// `file` and `host`. No path at all stands for the latest default recording.
LoadedProfile load_profiles(std::span<const std::string> paths, const LoadContext& context);

inline LoadedProfile load_profile(const std::string& path, const LoadContext& context) {
  return load_profiles({&path, 1}, context);
}

}  // namespace hotlens
