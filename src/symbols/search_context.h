// Where to look for the files that a recording refers to, and what is known of its origin.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/file.h"

namespace hotlens {

// The places that the user named.
struct SearchOptions {
  std::vector<std::string> debug_directories;
  std::string sysroot;
  std::string kallsyms;
};

// Evidence about files that the recording identifies by less than a build id.
struct Origin {
  bool is_this_host = false;
  bool is_this_boot = false;
  std::string os_release;
  std::optional<WallTime> started;
  std::optional<WallTime> ended;
};

struct SearchContext {
  SearchOptions options;
  Origin origin;
};

// One place that was tried, for `check` to list.
struct Attempt {
  std::string path;
  std::string outcome;
};

using Attempts = std::vector<Attempt>;

}  // namespace hotlens
