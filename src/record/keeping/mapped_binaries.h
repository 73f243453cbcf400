// Opens each binary as soon as it is mapped. A moment later it may be deleted or replaced, or the
// only process that can see it may have ended.
#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "sources/perf_data/task_records.h"
#include "support/file.h"
#include "symbols/search_paths.h"

namespace hotlens::record {

class MappedBinaries {
 public:
  MappedBinaries();

  // The build id or the code hash of what a record maps. Empty for anything but a binary, and for
  // one that has no build id and was not found.
  BuildId identify(const perf_data::MmapRecord& mmap, uint64_t time_ns);

  // Where an identified binary is held open. Any thread may ask.
  Paths paths_of(const BuildId& id) const;

 private:
  // Device, inode, size and time of change.
  using Version = std::tuple<uint64_t, uint64_t, uint64_t, WallTime>;

  BuildId id_of(const File& file);
  void hold(const BuildId& id, File file);

  BuildId vdso_id_;
  std::map<Version, BuildId> ids_;

  mutable std::mutex mutex_;
  std::map<std::string, File> held_;
  std::deque<std::string> held_in_order_;
  size_t most_held_;
};

}  // namespace hotlens::record
