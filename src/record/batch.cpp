#include "record/batch.h"

namespace hotlens::record {
namespace {

constexpr size_t most_waiting_bytes = 512 << 20;

// More would only hold on to the memory that a pause has taken.
constexpr size_t most_spare_batches = 2;

}  // namespace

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
