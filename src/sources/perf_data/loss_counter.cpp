#include "sources/perf_data/loss_counter.h"

#include <algorithm>

#include "support/text.h"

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
  } else if (record.header.type == PERF_RECORD_MMAP2 &&
             (record.header.misc & PERF_RECORD_MISC_PROC_MAP_PARSE_TIMEOUT) != 0) {
    ++cut_maps_;
  }

  record.require(cursor, "loss");
}

void LossCounter::report_to(Diagnostics& diagnostics) const {
  // Since 6.1, perf ends a recording with the kernel's total of what the buffers lost. That counts
  // the same losses again, and those that no later record had the chance to report.
  diagnostics.lost = std::max(lost_in_buffers_, lost_by_final_count_) + lost_by_hardware_;
  diagnostics.losses = losses_;
  diagnostics.throttles = throttles_;

  if (cut_maps_ != 0) {
    diagnostics.warnings.push_back(fmt::format(
        "perf gave up on {} of mappings, so some code has no name. Record with a longer "
        "--proc-map-timeout.",
        count_of(cut_maps_, "list")));
  }
}

}  // namespace hotlens::perf_data
