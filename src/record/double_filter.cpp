#include "record/double_filter.h"

#include "sources/perf_data/task_records.h"

namespace hotlens::record {

bool DoubleFilter::is_double(const perf_data::QueuedRecord& queued) {
  const perf_data::RawRecord& record = queued.record;

  perf::SampleId id;
  perf::parse_sample_id(queued.event->attribute, record.bytes(), id);
  if (id.id == 0 || record.header.type == PERF_RECORD_LOST) {
    return false;
  }

  // The new thread may have the number of an earlier one.
  if (record.header.type == PERF_RECORD_FORK) {
    instances_by_thread_.erase(perf_data::parse_task(record).tid);
  }

  auto& instances = instances_by_thread_[id.tid];
  return instances.try_emplace({id.cpu, queued.event->id}, id.id).first->second != id.id;
}

}  // namespace hotlens::record
