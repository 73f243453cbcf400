// Lists the paths at which a binary or its debug file may lie, best first.
#pragma once

#include <string>
#include <vector>

#include "model/code.h"
#include "symbols/search_context.h"

namespace hotlens {

using Paths = std::vector<std::string>;

// Under --debug-dir and --sysroot, by path and by file name.
Paths paths_named_by_user(const Code& code, const SearchContext& context);

// The recorded path, as this process and as the recorded one see it. For the kernel, the places
// where distributions put a vmlinux.
Paths recorded_paths(const Code& code, const SearchContext& context);

// In the directories and caches that are organised by build id.
Paths binary_paths_by_build_id(const BuildId& build_id, const SearchContext& context);
Paths debug_paths_by_build_id(const BuildId& build_id, const SearchContext& context);
Paths kallsyms_paths(const BuildId& build_id, const SearchContext& context);

// Where gdb looks for the file that a .gnu_debuglink section names, and under --debug-dir.
Paths debug_link_paths(const Code& code, std::string_view binary_path, std::string_view link,
                       const SearchContext& context);

// The folders that hotlens's cache and perf's keep for one build.
std::string cache_entry(const BuildId& build_id);
std::string perf_cache_entry(const BuildId& build_id);

}  // namespace hotlens
