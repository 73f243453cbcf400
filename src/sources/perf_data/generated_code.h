// Gives the processes of a recording the blobs that their jitdumps and the user's logs describe.
#pragma once

#include <deque>

#include "sources/jit/log_file.h"
#include "sources/perf_data/machine.h"
#include "sources/perf_data/process_blobs.h"
#include "sources/perf_data/record_queue.h"

namespace hotlens::perf_data {

class GeneratedCode {
 public:
  // Reads the logs, and throws if it cannot.
  GeneratedCode(SearchContext context, Architecture architecture, Diagnostics& diagnostics);

  // Records come in time order, each after the machine has applied it.
  void follow(const QueuedRecord& queued, Machine& machine);

  // The blobs of a process at that time.
  const AddressSpace& space_at(int32_t pid, uint64_t time_ns) {
    return processes_.empty() ? nothing_ : advance(pid, time_ns);
  }

  // Gives the locations in blobs their names. The profile has its locations and modules.
  void finish(LoadedProfile& loaded);

 private:
  struct Process {
    AddressSpace space;
    std::vector<ProcessBlobs*> sources;
    bool has_jitdump = false;

    std::optional<uint64_t> jvm_start_ns;
    std::vector<const jit::LogFile*> logs;
  };

  const AddressSpace& advance(int32_t pid, uint64_t time_ns);
  void follow_mapping(const MmapRecord& record, Machine& machine);
  void add_jitdump(Code mapped, const MmapRecord& record, Machine& machine);
  void add_logs(const MmapRecord& record, Process& process, Machine& machine);
  ProcessBlobs& add_source(jit::BlobSource source, Code code, bool is_jvm, Machine& machine);
  void report_on_logs() const;

  SearchContext context_;
  Architecture architecture_;
  Diagnostics& diagnostics_;
  const AddressSpace nothing_;

  std::deque<jit::LogFile> logs_;
  std::map<const jit::LogFile*, uint64_t> contested_by_used_log_;
  std::vector<std::unique_ptr<MappedFile>> jitdumps_;
  std::deque<ProcessBlobs> sources_;
  std::map<int32_t, Process> processes_;  // Only those that may have generated code.
};

}  // namespace hotlens::perf_data
