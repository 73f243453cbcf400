#include "sources/perf_data/record_queue.h"

#include <algorithm>

namespace hotlens::perf_data {

uint64_t RecordQueue::push(QueuedRecord record) {
  drop_taken();

  record.order = std::max(record.order, taken_until_);
  if (!records_.empty() && record.order < records_.back().order) {
    run_starts_.push_back(records_.size());
  }

  latest_ = std::max(latest_, record.order);
  records_.push_back(record);
  return record.order;
}

std::span<const QueuedRecord> RecordQueue::end_round() {
  // The records that perf makes up at the start have the time zero. They wait for the first real
  // ones, so that the reader has seen some mappings before it starts.
  const uint64_t safe = std::exchange(latest_of_last_round_, latest_);
  return safe != 0 ? take_until(safe) : std::span<const QueuedRecord>();
}

std::span<const QueuedRecord> RecordQueue::take_until(uint64_t order) {
  drop_taken();
  merge_runs();

  taken_until_ = order;
  taken_ = std::ranges::upper_bound(records_, order, {}, &QueuedRecord::order) - records_.begin();
  return {records_.data(), taken_};
}

void RecordQueue::drop_taken() {
  if (taken_ != 0) {
    records_.erase(records_.begin(), records_.begin() + std::exchange(taken_, 0));
  }
}

// The records are a few sorted runs, one from each buffer. Merging them keeps ties in file order.
void RecordQueue::merge_runs() {
  const auto start_of_run = [this](size_t run) {
    const size_t index = run == 0                    ? 0
                         : run <= run_starts_.size() ? run_starts_[run - 1]
                                                     : records_.size();
    return records_.begin() + index;
  };
  const auto is_earlier = [](const QueuedRecord& left, const QueuedRecord& right) {
    return left.order < right.order;
  };

  const size_t run_count = run_starts_.size() + 1;
  for (size_t width = 1; width < run_count; width *= 2) {
    for (size_t run = 0; run + width < run_count; run += 2 * width) {
      std::inplace_merge(start_of_run(run), start_of_run(run + width),
                         start_of_run(run + 2 * width), is_earlier);
    }
  }
  run_starts_.clear();
}

}  // namespace hotlens::perf_data
