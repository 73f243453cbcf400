#include "symbols/binary_search.h"

#include "symbols/code_hash.h"
#include "symbols/debuginfod.h"
#include "symbols/recording_times.h"
#include "symbols/running_kernel.h"

namespace hotlens {
namespace {

// overlayfs puts the number of a layer into the high bits of the inodes that it reports.
bool is_same_inode(const Code& code, const FileStatus& status) {
  return static_cast<uint32_t>(code.inode) == static_cast<uint32_t>(status.inode);
}

bool is_same_generation(const Code& code, const File& opened) {
  // perf writes 0 or 1 for the mappings that it makes up itself.
  const auto generation = code.inode_generation > 1 ? opened.inode_generation() : std::nullopt;
  return !generation || *generation == static_cast<uint32_t>(code.inode_generation);
}

Objection check_has_code(const ElfFile& candidate) {
  return candidate.view().has_code() ? Objection() : "holds no code";
}

Objection check_inode_and_time(const Code& code, const Origin& origin, const File& opened) {
  const FileStatus status = opened.status();

  if (code.inode == 0 && !origin.is_this_host) {
    return "the recording has no build id to show that this is the file that ran";
  }
  if (code.inode != 0 && (!is_same_inode(code, status) || !is_same_generation(code, opened))) {
    return "not the file that ran: its inode differs";
  }

  // `cp -p` sets the time of modification back, but not that of change. A new hard link, which
  // cargo makes at every build, moves only the latter.
  if (is_after_mapping(status.link_count > 1 ? status.modified : status.changed, code, origin)) {
    return "not the file that ran: it has changed since";
  }
  return std::nullopt;
}

void try_running_vdso(const Code& code, FoundFile& found) {
  ElfFilePointer vdso = running_kernel::vdso();
  if (!vdso) {
    return;
  }

  const Objection objection = check_build_id(*vdso, code.build_id);
  found.attempts.push_back({vdso->path(), objection.value_or("used")});
  if (!objection) {
    found.file = std::move(vdso);
  }
}

FoundFile find_by_build_id(const Code& code, const SearchContext& context) {
  const auto check = [&](const ElfFile& candidate, const File& /*opened*/) {
    const Objection objection = check_build_id(candidate, code.build_id);
    return objection ? objection : check_has_code(candidate);
  };

  FileSearch search;
  if (code.kind == CodeKind::vdso) {
    try_running_vdso(code, search.found());
  }

  search.try_paths(paths_named_by_user(code, context), check);

  // Renaming a function does not change the hash of the code, so there the kept copy comes first.
  const bool is_hashed = is_code_hash(code.build_id);
  if (is_hashed) {
    search.try_paths(binary_paths_by_build_id(code.build_id, context), check);
  }

  search.try_paths(recorded_paths(code, context), check);
  search.try_paths(binary_paths_by_build_id(code.build_id, context), check);
  if (context.may_download && !is_hashed) {
    search.try_download(debuginfod::find_executable, code.build_id, check);
  }
  return std::move(search.found());
}

FoundFile find_without_build_id(const Code& code, const SearchContext& context) {
  FileSearch search;

  // Only the files of a process have an inode to compare.
  if (code.kind == CodeKind::file) {
    search.try_paths(
        recorded_paths(code, context), [&](const ElfFile& candidate, const File& opened) {
          const Objection objection = check_inode_and_time(code, context.origin, opened);
          return objection ? objection : check_has_code(candidate);
        });
  }
  if (search.is_done()) {
    search.found().is_verified = code.inode != 0;
    return std::move(search.found());
  }

  // The user vouches for these, even for the path that was just refused.
  FileSearch named;
  named.try_paths(paths_named_by_user(code, context),
                  [](const ElfFile& candidate, const File&) { return check_has_code(candidate); });

  FoundFile& found = named.found();
  const Attempts& earlier = search.found().attempts;
  found.attempts.insert(found.attempts.begin(), earlier.begin(), earlier.end());
  found.is_verified = false;
  return std::move(found);
}

}  // namespace

bool is_build_id_trusted(const Code& code, const Origin& origin) {
  if (code.build_id.empty()) {
    return false;
  }

  const bool can_be_checked = code.is_build_id_by_path && code.inode != 0;
  const auto opened = can_be_checked ? File::open_regular(code.path) : std::nullopt;
  if (!opened || (is_same_inode(code, opened->status()) && is_same_generation(code, *opened))) {
    return true;
  }

  const ElfFilePointer successor = ElfFile::map(*opened);
  return !successor || !successor->build_id().matches(code.build_id) ||
         !is_during_recording(opened->status().changed, code, origin);
}

FoundFile find_binary(const Code& code, const SearchContext& context) {
  return is_build_id_trusted(code, context.origin) ? find_by_build_id(code, context)
                                                   : find_without_build_id(code, context);
}

}  // namespace hotlens
