// Keeps what a recording will need once the machine has moved on: sampled binaries in the cache,
// and the rest in the side folder.
#pragma once

#include "record/keeping/jit_files.h"
#include "support/worker_pool.h"
#include "symbols/module.h"

namespace hotlens::record {

// A failure here costs names at worst, so it becomes a warning and the recording goes on.
class Keeper {
 public:
  explicit Keeper(const std::string& side_folder)
      : side_folder_(side_folder), jit_files_(side_folder) {}

  void note_mapping(const perf_data::MmapRecord& mmap, bool is_new) {
    jit_files_.note_mapping(mmap, is_new);
  }
  void note_exit(int32_t pid);

  // For a module that has got its first sample. The work is done on another thread.
  void keep(const Module& module);

  // Returns the warnings.
  std::vector<std::string> finish(std::span<const Location> locations, const Modules& modules);

 private:
  void keep_now(const Module& module);
  void save(const std::string& name, Bytes content) const;
  void attempt(const std::function<void()>& work);

  std::string side_folder_;
  JitFiles jit_files_;
  std::atomic<bool> has_added_to_cache_ = false;

  std::mutex mutex_;
  std::vector<std::string> warnings_;

  std::vector<std::future<void>> tasks_;
  WorkerPool pool_{2};
};

}  // namespace hotlens::record
