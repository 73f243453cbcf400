// What a reader is given, and what it gives back.
#pragma once

#include "model/profile.h"
#include "model/resolution.h"
#include "symbols/resolve.h"

namespace hotlens {

struct LoadContext {
  SearchOptions search;
  Detail detail = Detail::inlines;
  WorkerPool& pool;
  Progress& progress;
  bool loads_modules_early = true;  // While the samples are still being read.

  // Where each frame of a JVM was in its generated code, and that code. Only listings need them.
  bool reads_machine_code = true;
};

struct LoadedProfile {
  Profile profile;
  Modules modules;
  Resolution resolution;
  std::string side_folder;         // Empty if the recording has none.
  std::vector<std::string> files;  // The paths that it was read from.
};

}  // namespace hotlens
