// Where to look for the files that a recording refers to, and what is known of its origin.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/build_id.h"
#include "support/file.h"

namespace hotlens {

// The places that the user named.
struct SearchOptions {
  std::vector<std::string> debug_directories;
  std::string sysroot;
  std::string kallsyms;
  std::vector<std::string> assembly_logs;  // What HotSpot printed with -XX:+PrintAssembly.
};

// Evidence about files that the recording identifies by less than a build id.
struct Origin {
  bool is_this_host = false;
  bool is_this_boot = false;
  std::string os_release;
  std::optional<WallTime> started;  // These two are the times of the recording's file.
  std::optional<WallTime> ended;

  // The timestamps of one of its first records and of its last sample, if known, and their clock
  // unless it is perf's own.
  bool has_timestamps = false;
  uint64_t early_time_ns = 0;
  uint64_t last_time_ns = 0;
  std::optional<int> clock;

  std::string side_folder;  // Empty if the recording has none.
};

struct SearchContext {
  SearchOptions options;
  Origin origin;

  // For the recorder, which holds binaries open and must not wait for a server.
  std::function<std::vector<std::string>(const BuildId&)> held_paths;
  bool may_download = true;
};

// One place that was tried, for `check` to list.
struct Attempt {
  std::string path;
  std::string outcome;
};

using Attempts = std::vector<Attempt>;

}  // namespace hotlens
