// Works out whether a recording was made on this machine, and since its last boot.
#pragma once

#include "core/architecture.h"
#include "sources/perf_data/header.h"
#include "sources/perf_data/task_records.h"
#include "symbols/search_context.h"

namespace hotlens::perf_data {

class OriginProbe {
 public:
  // A recording that was cut short has lost its host's name, and containers change it. But the
  // first file that it mapped may still be here, on the same device with the same inode.
  bool wants_mapping() const { return !has_probed_; }
  void probe(const MmapRecord& record);

  // `recording` is empty for a pipe, which may be live.
  Origin conclude(const Metadata& metadata, const std::optional<FileStatus>& recording) const;

 private:
  bool has_probed_ = false;
  bool found_same_file_ = false;
};

// `early_time_ns` is that of a record near the start.
void describe_clock(const Header& header, uint64_t early_time_ns, Origin& origin);

Architecture recorded_architecture(const Header& header, const Origin& origin);

}  // namespace hotlens::perf_data
