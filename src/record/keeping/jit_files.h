// Copies the files in which JIT compilers name their code into the side folder. They lie in
// temporary folders, often a container's own, and are named for a pid that will be reused.
#pragma once

#include <map>

#include "sources/perf_data/task_records.h"
#include "support/file.h"

namespace hotlens::record {

class JitFiles {
 public:
  explicit JitFiles(std::string side_folder) : side_folder_(std::move(side_folder)) {}

  // `is_new` unless the mapping was there before the recording.
  void note_mapping(const perf_data::MmapRecord& mmap, bool is_new);

  // The files grow for as long as their process runs. These throw if a copy cannot be written.
  void save(int32_t pid);
  void save_all();

 private:
  // The descriptors stay good when the process and its mounts are gone.
  struct Process {
    File temporary_folder;
    int32_t inner_pid = 0;
    bool is_new = false;  // It had generated no code before the recording.
    std::optional<File> dump;
  };

  Process& process(int32_t pid, bool is_new);
  void save_perf_map(int32_t pid, const Process& ended) const;
  File create(const std::string& name) const;

  std::string side_folder_;
  WallTime started_ = std::chrono::system_clock::now();
  std::map<int32_t, Process> processes_;
};

}  // namespace hotlens::record
