// Gathers a recording, and all that reading it has needed, into one archive.
#pragma once

#include "sources/loaded_profile.h"
#include "support/output.h"

namespace hotlens::record {

struct PackContents {
  size_t binaries = 0;
  size_t debug_files = 0;
  std::vector<std::string> missing;  // The paths of sampled binaries that could not be packed.
};

// `loaded` is the recording at `path`.
PackContents write_pack(const std::string& path, const LoadedProfile& loaded, Output& output);

}  // namespace hotlens::record
