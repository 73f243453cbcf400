// The user's cache of sampled binaries, by which a recording outlives a rebuild. It is laid out as
// perf's: .build-id/ab/cdef/elf, with `debug` beside it. Opened packs are in packs/.
#pragma once

#include <string>

#include "symbols/elf_file.h"

namespace hotlens {

class BinaryCache {
 public:
  // hotlens/ in the user's cache directory, limited to HOTLENS_CACHE_MB. Creates nothing yet.
  BinaryCache();
  BinaryCache(std::string directory, uint64_t limit)
      : directory_(std::move(directory)), limit_(limit) {}

  // Empty if the only place left for it belongs to somebody else.
  const std::string& directory() const { return directory_; }

  uint64_t limit() const { return limit_; }

  // A cache inside this one, with a limit of its own, so that it never pushes out a binary.
  BinaryCache for_derived_data() const {
    return {directory_.empty() ? "" : directory_ + "/derived", limit_ / 4};
  }

  // Creates a folder inside the cache, or marks it as just used. Returns its path.
  std::string use_folder(const std::string& name) const;

  // Returns false if a copy was there already, or the file is larger than the whole cache.
  bool keep(const BuildId& id, std::string_view role, const ElfFile& file) const;

  // Removes the entries that have been unused for longest, until the rest fit the limit. The
  // latest one always stays.
  void trim() const;

 private:
  std::string directory_;
  uint64_t limit_;
};

// `.build-id/ab/cdef`
std::string build_id_folder(const BuildId& id);

}  // namespace hotlens
