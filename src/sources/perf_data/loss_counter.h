// Counts what the kernel or perf reports as lost or throttled.
#pragma once

#include "model/profile.h"
#include "sources/perf_data/raw_record.h"

namespace hotlens::perf_data {

class LossCounter {
 public:
  // Passes over records of other types.
  void count(const RawRecord& record, uint64_t time_ns);
  void report_to(Diagnostics& diagnostics) const;

 private:
  std::vector<Loss> losses_;
  uint64_t lost_in_buffers_ = 0;
  uint64_t lost_by_final_count_ = 0;
  uint64_t lost_by_hardware_ = 0;
  uint64_t throttles_ = 0;
  uint64_t cut_maps_ = 0;
};

}  // namespace hotlens::perf_data
