#include "sources/default_recording.h"

#include "support/error.h"
#include "support/file.h"

namespace hotlens {

std::string latest_default_recording() {
  std::string latest;
  WallTime latest_time = WallTime::min();

  for (const char* name : {default_native_recording, default_jvm_recording, "perf.data"}) {
    if (const auto status = file_status(name); status && status->modified > latest_time) {
      latest = name;
      latest_time = status->modified;
    }
  }

  if (latest.empty()) {
    throw Error(
        "no {}, {} or perf.data in this directory. Name a recording, or make one: hotlens record "
        "-- COMMAND",
        default_native_recording, default_jvm_recording);
  }
  return latest;
}

}  // namespace hotlens
