#include "sources/perf_data/task_records.h"

#include <sys/sysmacros.h>

#include <algorithm>

#include "core/clamped_range.h"
#include "core/perf/extensions.h"

namespace hotlens::perf_data {
namespace {

constexpr size_t file_identity_size = 24;
constexpr size_t code_hash_size = 20;

void read_file_identity(ByteCursor identity, bool is_build_id, MmapRecord& mmap) {
  if (is_build_id) {
    const auto size = identity.read<uint8_t>();
    identity.skip(3);
    mmap.build_id = BuildId(identity.take(size));
    return;
  }

  const auto major = identity.read<uint32_t>();
  const auto minor = identity.read<uint32_t>();
  mmap.device = makedev(major, minor);
  mmap.inode = identity.read<uint64_t>();
  mmap.inode_generation = identity.read<uint64_t>();
}

}  // namespace

bool is_anonymous(const MmapRecord& mmap) {
  for (const char* prefix : {"//anon", "/dev/zero", "/anon_hugepage", "/SYSV", "/memfd:"}) {
    if (mmap.path.starts_with(prefix)) {
      return true;
    }
  }
  return mmap.path.empty() || (mmap.path.starts_with('[') && mmap.path != "[vdso]");
}

MmapRecord parse_mmap(const RawRecord& record) {
  ByteCursor cursor = record.body();
  const uint16_t misc = record.header.misc;

  // The protection field cannot be trusted: `perf inject --jit` puts a file's mode there.
  MmapRecord mmap;
  mmap.is_executable = (misc & PERF_RECORD_MISC_MMAP_DATA) == 0;
  mmap.cpu_mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
  mmap.pid = cursor.read<int32_t>();
  cursor.skip(sizeof(int32_t));

  const auto start = cursor.read<uint64_t>();
  mmap.range = clamped_range<RuntimeAddress>(start, cursor.read<uint64_t>());
  mmap.offset = {cursor.read<uint64_t>()};

  if (record.header.type == PERF_RECORD_MMAP2) {
    const bool is_build_id = (misc & PERF_RECORD_MISC_MMAP_BUILD_ID) != 0;
    read_file_identity(ByteCursor(cursor.take(file_identity_size)), is_build_id, mmap);
    cursor.skip(2 * sizeof(uint32_t));
  }

  mmap.path = text_before_nul(cursor.rest());
  record.require(cursor, "mapping");

  ByteCursor after_path(cursor.rest(), (mmap.path.size() / 8 + 1) * 8);
  if (as_text(after_path.take(perf::code_hash_tag.size())) == perf::code_hash_tag) {
    mmap.build_id = BuildId(after_path.take(code_hash_size));
  }
  return mmap;
}

CommRecord parse_comm(const RawRecord& record) {
  ByteCursor cursor = record.body();

  CommRecord comm;
  comm.pid = cursor.read<int32_t>();
  comm.tid = cursor.read<int32_t>();
  comm.is_exec = (record.header.misc & PERF_RECORD_MISC_COMM_EXEC) != 0;
  comm.name = text_before_nul(cursor.rest());

  record.require(cursor, "thread name");
  return comm;
}

TaskRecord parse_task(const RawRecord& record) {
  ByteCursor cursor = record.body();

  TaskRecord task;
  task.pid = cursor.read<int32_t>();
  task.parent_pid = cursor.read<int32_t>();
  task.tid = cursor.read<int32_t>();
  task.parent_tid = cursor.read<int32_t>();
  task.existed_before = (record.header.misc & PERF_RECORD_MISC_FORK_EXEC) != 0;

  record.require(cursor, "fork or exit");
  return task;
}

KernelSymbolRecord parse_kernel_symbol(const RawRecord& record) {
  ByteCursor cursor = record.body();

  KernelSymbolRecord symbol;
  const auto start = cursor.read<uint64_t>();
  symbol.range = clamped_range<RuntimeAddress>(start, cursor.read<uint32_t>());
  cursor.skip(sizeof(uint16_t));
  symbol.is_removed = (cursor.read<uint16_t>() & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER) != 0;
  symbol.name = text_before_nul(cursor.rest());

  record.require(cursor, "kernel symbol");
  return symbol;
}

}  // namespace hotlens::perf_data
