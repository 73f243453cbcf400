#include "symbols/file_search.h"

#include <algorithm>

#include "support/error.h"
#include "symbols/code_hash.h"

namespace hotlens {

void FileSearch::try_paths(const Paths& paths, const Check& check) {
  for (const std::string& path : paths) {
    try_path(path, check);
  }
}

void FileSearch::try_path(const std::string& path, const Check& check) {
  Attempts& attempts = found_.attempts;
  if (is_done() || std::ranges::find(attempts, path, &Attempt::path) != attempts.end()) {
    return;
  }

  const auto opened = File::open_regular(path);
  if (!opened) {
    const bool is_absent = errno == ENOENT || errno == ENOTDIR || errno == EISDIR;
    attempts.push_back({path, is_absent ? "not found" : describe_errno()});
    return;
  }

  ElfFilePointer candidate = ElfFile::map(*opened);
  const Objection objection =
      candidate ? check(*candidate, *opened) : "not a little-endian ELF file";
  attempts.push_back({path, objection.value_or("used")});
  if (!objection) {
    found_.file = std::move(candidate);
  }
}

void FileSearch::try_download(std::optional<std::string> (*download)(const BuildId&, Attempts&),
                              const BuildId& build_id, const Check& check) {
  if (is_done()) {
    return;
  }
  if (const auto path = download(build_id, found_.attempts)) {
    try_path(*path, check);
  }
}

Objection check_build_id(const ElfFile& candidate, const BuildId& wanted) {
  if (is_code_hash(wanted) && candidate.build_id().empty()) {
    return code_hash(candidate.view()) == wanted ? Objection() : "another build (its code differs)";
  }
  if (candidate.build_id().matches(wanted)) {
    return std::nullopt;
  }
  return candidate.build_id().empty()
             ? "another build (it has no build id)"
             : fmt::format("another build ({})", candidate.build_id().hex());
}

}  // namespace hotlens
