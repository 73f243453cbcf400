// The thread that puts the records into time order, has them transcribed, and flushes the file.
#pragma once

#include <atomic>
#include <thread>

#include "record/batch.h"
#include "record/double_filter.h"
#include "record/transcriber.h"

namespace hotlens::record {

class WritingThread {
 public:
  WritingThread(const perf_data::EventTable& events, Transcriber& transcriber,
                PerfDataWriter& writer, bool may_have_doubles);
  ~WritingThread() { finish(); }

  // The records of what was there before. Call it once, before the first batch.
  void start(ByteBuilder existing_state);

  BatchQueue& batches() { return batches_; }
  bool has_failed() const { return has_failed_; }

  // Waits until all batches are written. Returns the cause if the thread gave up before.
  std::optional<std::string> finish();

 private:
  void run(const ByteBuilder& existing_state);
  std::vector<perf_data::QueuedRecord> split(const ByteBuilder& records) const;
  void add_round(const ByteBuilder& records);
  void transcribe(std::span<const perf_data::QueuedRecord> records);

  const perf_data::EventTable& events_;
  Transcriber& transcriber_;
  PerfDataWriter& writer_;

  BatchQueue batches_;
  perf_data::RecordQueue queue_;
  std::optional<DoubleFilter> doubles_;

  std::atomic<bool> has_failed_ = false;
  std::optional<std::string> failure_;
  std::thread thread_;
};

}  // namespace hotlens::record
