// Puts records into time order. Each CPU has its own buffer, so a file holds them out of order.
#pragma once

#include <span>
#include <vector>

#include "sources/perf_data/event_table.h"
#include "sources/perf_data/raw_record.h"

namespace hotlens::perf_data {

struct QueuedRecord {
  uint64_t order = 0;  // Its time, unless it has none or came too late for it.
  RawRecord record;
  const PerfEvent* event = nullptr;
  int32_t pid = -1;
  int32_t tid = -1;
};

class RecordQueue {
 public:
  // Returns the order that the record was given.
  uint64_t push(QueuedRecord record);

  // perf ends a round each time it has emptied all buffers. A record of the next round can be older
  // than some of this round, but not than those of the round before, which are therefore returned.
  // The records are valid until the next call.
  std::span<const QueuedRecord> end_round();
  std::span<const QueuedRecord> take_all() { return take_until(UINT64_MAX); }

  uint64_t latest_order() const { return latest_; }

 private:
  std::span<const QueuedRecord> take_until(uint64_t order);
  void drop_taken();
  void merge_runs();

  std::vector<QueuedRecord> records_;
  std::vector<size_t> run_starts_;  // Where the order falls.
  size_t taken_ = 0;

  uint64_t latest_ = 0;
  uint64_t latest_of_last_round_ = 0;
  uint64_t taken_until_ = 0;
};

}  // namespace hotlens::perf_data
