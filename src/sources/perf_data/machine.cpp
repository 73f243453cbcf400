#include "sources/perf_data/machine.h"

namespace hotlens::perf_data {

bool Machine::is_changed_by(uint32_t record_type) {
  return record_type == PERF_RECORD_MMAP || record_type == PERF_RECORD_MMAP2 ||
         record_type == PERF_RECORD_COMM || record_type == PERF_RECORD_FORK ||
         record_type == PERF_RECORD_EXIT || record_type == PERF_RECORD_KSYMBOL;
}

void Machine::apply(const RawRecord& record, uint64_t time_ns) {
  switch (record.header.type) {
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
      return map(parse_mmap(record), time_ns);
    case PERF_RECORD_COMM:
      return processes_.rename(parse_comm(record));
    case PERF_RECORD_FORK:
      return processes_.fork(parse_task(record));
    case PERF_RECORD_EXIT:
      return processes_.exit(parse_task(record), time_ns);
    case PERF_RECORD_KSYMBOL:
      return codes_.map_in_kernel(parse_kernel_symbol(record));
    default:
      return;
  }
}

bool Machine::apply_late_build_ids() {
  const bool has_changed = codes_.apply_late_build_ids();
  if (has_changed) {
    processes_.renew_modules(codes_.modules());
  }
  return has_changed;
}

void Machine::map(MmapRecord record, uint64_t time_ns) {
  record.time_ns = time_ns;

  if (record.cpu_mode == PERF_RECORD_MISC_KERNEL) {
    codes_.map_in_kernel(record);
  } else if (record.cpu_mode == PERF_RECORD_MISC_GUEST_KERNEL ||
             record.cpu_mode == PERF_RECORD_MISC_GUEST_USER) {
    return;
  } else if (record.is_executable) {
    processes_.address_space(record.pid).map(codes_.user_mapping(record));
  } else {
    processes_.address_space(record.pid).unmap(record.range);
  }
}

}  // namespace hotlens::perf_data
