#include "symbols/search_paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "symbols/binary_cache.h"
#include "symbols/code_hash.h"

namespace hotlens {
namespace {

constexpr std::string_view system_debug_directory = "/usr/lib/debug";

std::string by_build_id(std::string_view directory, const BuildId& build_id) {
  return fmt::format("{}/{}", directory, build_id_folder(build_id));
}

// The user's directories, then the system's.
Paths debug_directories(const SearchContext& context) {
  Paths directories = context.options.debug_directories;

  if (!context.options.sysroot.empty()) {
    directories.push_back(context.options.sysroot + std::string(system_debug_directory));
  }
  directories.emplace_back(system_debug_directory);
  return directories;
}

Paths original_paths(const Code& code, const SearchContext& context) {
  if (code.kind != CodeKind::kernel) {
    return code.path.starts_with('[') ? Paths() : Paths{code.path};
  }

  const std::string& release = context.origin.os_release;
  return {
      fmt::format("/usr/lib/debug/boot/vmlinux-{}", release),
      fmt::format("/usr/lib/debug/lib/modules/{}/vmlinux", release),
      fmt::format("/lib/modules/{}/build/vmlinux", release),
      fmt::format("/boot/vmlinux-{}", release),
  };
}

}  // namespace

Paths paths_named_by_user(const Code& code, const SearchContext& context) {
  Paths paths;

  for (const std::string& path : original_paths(code, context)) {
    for (const std::string& directory : context.options.debug_directories) {
      paths.push_back(fmt::format("{}/{}", directory, file_name_of(path)));
    }
    if (!context.options.sysroot.empty()) {
      paths.push_back(context.options.sysroot + (path.starts_with('/') ? "" : "/") + path);
    }
  }
  return paths;
}

Paths recorded_paths(const Code& code, const SearchContext& context) {
  Paths paths = original_paths(code, context);

  if (code.kind == CodeKind::vdso && !context.origin.side_folder.empty()) {
    paths.push_back(context.origin.side_folder + "/vdso");
  }

  // A process that is still alive holds its files, even in a container or after their deletion.
  const std::string process = fmt::format("/proc/{}", code.pid);
  if (code.kind == CodeKind::file && context.origin.is_this_boot && file_status(process)) {
    paths.push_back(fmt::format("{}/root{}", process, code.path));
    paths.push_back(fmt::format("{}/map_files/{:x}-{:x}", process, code.mapped_range.start.value,
                                code.mapped_range.end.value));
  }
  return paths;
}

Paths binary_paths_by_build_id(const BuildId& build_id, const SearchContext& context) {
  Paths paths = context.held_paths ? context.held_paths(build_id) : Paths();
  paths.push_back(cache_entry(build_id) + "/elf");

  // Before 4.8, an entry of perf's cache was the file itself.
  const std::string cached = perf_cache_entry(build_id);
  paths.insert(paths.end(), {cached + "/elf", cached + "/vdso", cached});

  for (const std::string& directory : debug_directories(context)) {
    paths.push_back(by_build_id(directory, build_id));
  }
  for (const std::string& directory : context.options.debug_directories) {
    paths.push_back(by_build_id(directory, build_id) + "/elf");
    paths.push_back(by_build_id(directory, build_id) + "/vdso");
  }
  return paths;
}

Paths debug_paths_by_build_id(const BuildId& build_id, const SearchContext& context) {
  Paths paths;

  for (const std::string& directory : debug_directories(context)) {
    paths.push_back(by_build_id(directory, build_id) + ".debug");
  }
  for (const std::string& directory : context.options.debug_directories) {
    paths.push_back(by_build_id(directory, build_id) + "/debug");
  }
  paths.push_back(cache_entry(build_id) + "/debug");
  paths.push_back(perf_cache_entry(build_id) + "/debug");
  return paths;
}

Paths kallsyms_paths(const BuildId& build_id, const SearchContext& context) {
  Paths paths;

  for (const std::string& directory : context.options.debug_directories) {
    paths.push_back(by_build_id(directory, build_id) + "/kallsyms");
  }
  paths.push_back(perf_cache_entry(build_id) + "/kallsyms");
  return paths;
}

Paths debug_link_paths(const Code& code, std::string_view binary_path, std::string_view link,
                       const SearchContext& context) {
  Paths paths;

  for (const std::string& directory : context.options.debug_directories) {
    paths.push_back(fmt::format("{}/{}", directory, link));
  }
  for (const std::string_view beside : {directory_of(binary_path), directory_of(code.path)}) {
    paths.push_back(fmt::format("{}/{}", beside, link));
    paths.push_back(fmt::format("{}/.debug/{}", beside, link));
  }
  for (const std::string& directory : debug_directories(context)) {
    paths.push_back(fmt::format("{}{}/{}", directory, directory_of(code.path), link));
  }

  // The debug file of a binary without a build id is kept under the hash of that binary's code.
  if (is_code_hash(code.build_id)) {
    std::ranges::move(debug_paths_by_build_id(code.build_id, context), std::back_inserter(paths));
  }
  return paths;
}

std::string cache_entry(const BuildId& build_id) {
  return by_build_id(BinaryCache().directory(), build_id);
}

std::string perf_cache_entry(const BuildId& build_id) {
  const char* chosen = std::getenv("PERF_BUILDID_DIR");
  const char* home = std::getenv("HOME");

  return by_build_id(
      chosen != nullptr ? chosen : fmt::format("{}/.debug", home != nullptr ? home : "."),
      build_id);
}

}  // namespace hotlens
