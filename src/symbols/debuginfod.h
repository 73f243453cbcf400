// Downloads files by build id from the servers in DEBUGINFOD_URLS.
#pragma once

#include <optional>
#include <string>

#include "core/build_id.h"
#include "symbols/search_context.h"

namespace hotlens::debuginfod {

// Each returns a path in libdebuginfod's cache, and adds to `attempts` why there is none. They do
// nothing unless the variable is set.
std::optional<std::string> find_executable(const BuildId& build_id, Attempts& attempts);
std::optional<std::string> find_debug_file(const BuildId& build_id, Attempts& attempts);
std::optional<std::string> find_source(const BuildId& build_id, const std::string& path,
                                       Attempts& attempts);

}  // namespace hotlens::debuginfod
