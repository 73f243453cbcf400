#include "sources/perf_data/loss_counter.h"

#include <algorithm>

namespace hotlens::perf_data {

void LossCounter::count(const RawRecord& record, uint64_t time_ns) {
  ByteCursor cursor = record.body();

  if (record.header.type == PERF_RECORD_LOST) {
    cursor.skip(sizeof(uint64_t));
    losses_.push_back({time_ns, cursor.read<uint64_t>()});
    lost_in_buffers_ += losses_.back().samples;
  } else if (record.header.type == PERF_RECORD_THROTTLE) {
    ++throttles_;
  } else if (record.header.type == PERF_RECORD_LOST_SAMPLES &&
             (record.header.misc & perf::misc_lost_to_filter) == 0) {
    (time_ns == 0 ? lost_by_final_count_ : lost_by_hardware_) += cursor.read<uint64_t>();
  }

  record.require(cursor, "loss");
}

void LossCounter::report_to(Diagnostics& diagnostics) const {
  // Since 6.1, perf ends a recording with the kernel's total of what the buffers lost. That counts
  // the same losses again, and those that no later record had the chance to report.
  diagnostics.lost = std::max(lost_in_buffers_, lost_by_final_count_) + lost_by_hardware_;
  diagnostics.losses = losses_;
  diagnostics.throttles = throttles_;
}

}  // namespace hotlens::perf_data
