// Drops the records that a thread sends twice, because it has both inherited an event and been
// given its own.
#pragma once

#include <map>

#include "sources/perf_data/record_queue.h"

namespace hotlens::record {

class DoubleFilter {
 public:
  // For each thread, CPU and kind of event, the instance that is heard first counts.
  bool is_double(const perf_data::QueuedRecord& queued);

 private:
  HashMap<int32_t, std::map<std::pair<int32_t, EventId>, uint64_t>> instances_by_thread_;
};

}  // namespace hotlens::record
