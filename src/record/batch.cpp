#include "record/batch.h"

namespace hotlens::record {
namespace {

constexpr size_t word_size = sizeof(uint64_t);
constexpr size_t most_waiting_bytes = 512 << 20;

// More would only hold on to the memory that a pause has taken.
constexpr size_t most_spare_batches = 2;

}  // namespace

void add_trimmed(Bytes record, const perf_data::EventTable& events, ByteBuilder& out) {
  const perf_data::RawRecord raw = {record.data(), {}, load<perf_event_header>(record.data())};
  const perf_data::PerfEvent* event =
      raw.header.type == PERF_RECORD_SAMPLE ? events.event_of(raw) : nullptr;

  perf::SampleRecord sample;
  if (event == nullptr || !perf::parse_sample(event->attribute, record, sample) ||
      sample.stack.data() == nullptr || sample.stack_is_cut) {
    out.add_bytes(record);
    return;
  }

  // A sample ends with the size of its stack copy, the copy, and the size of the filled part. Some
  // room must stay unfilled, or the stack would count as cut.
  const size_t start = out.size();
  const size_t stack_offset = sample.stack.data() - record.data();
  const size_t kept_size = (sample.stack.size() / word_size + 1) * word_size;

  out.add_bytes(record.first(stack_offset + kept_size));
  out.add<uint64_t>(sample.stack.size());
  out.set<uint64_t>(start + stack_offset - word_size, kept_size);
  out.set<uint16_t>(start + offsetof(perf_event_header, size), out.size() - start);
}

void drain(RingBuffers& buffers, const perf_data::EventTable& events, ByteBuilder& out) {
  for (RingBuffer& buffer : buffers.for_samples) {
    buffer.drain([&](Bytes record) { add_trimmed(record, events, out); });
  }
  for (RingBuffer& buffer : buffers.for_tracking) {
    buffer.drain([&](Bytes record) { out.add_bytes(record); });
  }
}

bool BatchQueue::is_full() {
  const std::lock_guard lock(mutex_);
  return waiting_size_ >= most_waiting_bytes;
}

Batch BatchQueue::take_empty() {
  const std::lock_guard lock(mutex_);
  if (spare_.empty()) {
    return {};
  }

  Batch batch = std::move(spare_.back());
  spare_.pop_back();
  return batch;
}

void BatchQueue::push(Batch batch) {
  {
    const std::lock_guard lock(mutex_);
    waiting_size_ += batch.size();
    waiting_.push_back(std::move(batch));
  }
  has_news_.notify_one();
}

void BatchQueue::close() {
  {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
  }
  has_news_.notify_one();
}

std::optional<Batch> BatchQueue::pop() {
  std::unique_lock lock(mutex_);
  has_news_.wait(lock, [this] { return is_closed_ || !waiting_.empty(); });
  if (waiting_.empty()) {
    return std::nullopt;
  }

  Batch batch = std::move(waiting_.front());
  waiting_.pop_front();
  waiting_size_ -= batch.size();
  return batch;
}

void BatchQueue::recycle(Batch batch) {
  batch.first_round.clear();
  batch.second_round.clear();

  const std::lock_guard lock(mutex_);
  if (spare_.size() < most_spare_batches) {
    spare_.push_back(std::move(batch));
  }
}

}  // namespace hotlens::record
