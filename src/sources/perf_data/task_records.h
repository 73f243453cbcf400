// The records by which the kernel reports mappings, names and the lives of threads.
#pragma once

#include <string_view>

#include "core/addresses.h"
#include "core/build_id.h"
#include "sources/perf_data/raw_record.h"

namespace hotlens::perf_data {

// PERF_RECORD_MMAP and PERF_RECORD_MMAP2. The latter has an inode or a build id.
struct MmapRecord {
  int32_t pid = -1;
  uint16_t cpu_mode = 0;
  bool is_executable = true;
  RuntimeRange range;
  FileOffset offset;
  std::string_view path;
  uint64_t device = 0;
  uint64_t inode = 0;
  uint64_t inode_generation = 0;
  BuildId build_id;
  uint64_t time_ns = 0;  // Not in its body: whoever knows it fills it in.
};

// Whether it is memory without a file, where JIT compilers put their code.
bool is_anonymous(const MmapRecord& mmap);

struct CommRecord {
  int32_t pid = -1;
  int32_t tid = -1;
  bool is_exec = false;
  std::string_view name;
};

// PERF_RECORD_FORK and PERF_RECORD_EXIT.
struct TaskRecord {
  int32_t pid = -1;
  int32_t parent_pid = -1;
  int32_t tid = -1;
  int32_t parent_tid = -1;
  bool existed_before = false;  // Made up by perf for a task that was already running.
};

// PERF_RECORD_KSYMBOL: code that the kernel has generated, such as a BPF program.
struct KernelSymbolRecord {
  RuntimeRange range;
  bool is_removed = false;
  std::string_view name;
};

// These throw if the record is too short. The names point into it.
MmapRecord parse_mmap(const RawRecord& record);
CommRecord parse_comm(const RawRecord& record);
TaskRecord parse_task(const RawRecord& record);
KernelSymbolRecord parse_kernel_symbol(const RawRecord& record);

}  // namespace hotlens::perf_data
