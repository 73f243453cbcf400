#include "record/writing_thread.h"

#include "record/existing_state.h"

namespace hotlens::record {
namespace {

// Batches come at least four times a second, so no sample waits a whole one.
constexpr uint64_t flush_interval_ns = 400'000'000;

}  // namespace

WritingThread::WritingThread(const perf_data::EventTable& events, Transcriber& transcriber,
                             PerfDataWriter& writer, bool may_have_doubles)
    : events_(events), transcriber_(transcriber), writer_(writer) {
  if (may_have_doubles) {
    doubles_.emplace();
  }
}

void WritingThread::start(ByteBuilder existing_state) {
  thread_ = std::thread([this, records = std::move(existing_state)] {
    try {
      run(records);
    } catch (const std::exception& error) {
      failure_ = error.what();
      has_failed_ = true;
    }
  });
}

std::optional<std::string> WritingThread::finish() {
  batches_.close();
  if (thread_.joinable()) {
    thread_.join();
  }
  return failure_;
}

void WritingThread::run(const ByteBuilder& existing_state) {
  transcribe(split(existing_state));

  // The queue holds back the records of a second round until the next batch.
  Batch previous;
  uint64_t flushed_ns = now_ns();

  while (std::optional<Batch> batch = batches_.pop()) {
    add_round(batch->first_round);
    add_round(batch->second_round);
    batches_.recycle(std::exchange(previous, std::move(*batch)));

    if (now_ns() - flushed_ns >= flush_interval_ns) {
      writer_.flush();
      flushed_ns = now_ns();
    }
  }
  transcribe(queue_.take_all());
}

std::vector<perf_data::QueuedRecord> WritingThread::split(const ByteBuilder& records) const {
  static const std::string source = "the kernel's buffer";
  std::vector<perf_data::QueuedRecord> split;

  for (Bytes rest = records.bytes(); !rest.empty();) {
    const perf_data::RawRecord record = {
        rest.data(), {&source}, load<perf_event_header>(rest.data())};
    rest = rest.subspan(record.header.size);

    if (const perf_data::PerfEvent* event = events_.event_of(record)) {
      perf::SampleId id;
      perf::parse_sample_id(event->attribute, record.bytes(), id);
      split.push_back({id.time_ns, record, event, id.pid, id.tid});
    }
  }
  return split;
}

void WritingThread::add_round(const ByteBuilder& records) {
  for (const perf_data::QueuedRecord& record : split(records)) {
    queue_.push(record);
  }
  transcribe(queue_.end_round());
}

void WritingThread::transcribe(std::span<const perf_data::QueuedRecord> records) {
  for (const perf_data::QueuedRecord& record : records) {
    if (!doubles_ || !doubles_->is_double(record)) {
      transcriber_.transcribe(record);
    }
  }
}

}  // namespace hotlens::record
