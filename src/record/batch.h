// Records on their way from the kernel's buffers to the thread that unwinds them.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <vector>

#include "record/writing/byte_builder.h"

namespace hotlens::record {

struct Batch {
  // The buffers are emptied twice in a row. Whatever led to a record of the first round, such as
  // the mapping of its code, was written before the second began.
  ByteBuilder first_round;
  ByteBuilder second_round;

  size_t size() const { return first_round.size() + second_round.size(); }
};

// Between two threads. It takes up the pauses of the unwinder, which has to read a binary's tables
// when it first meets it.
class BatchQueue {
 public:
  // If so, the records are better left with the kernel, which counts what it has to drop.
  bool is_full();

  Batch take_empty();
  void push(Batch batch);
  void close();

  // Empty once the queue is closed and has run dry.
  std::optional<Batch> pop();
  void recycle(Batch batch);

 private:
  std::mutex mutex_;
  std::condition_variable has_news_;
  std::deque<Batch> waiting_;
  std::vector<Batch> spare_;
  size_t waiting_size_ = 0;
  bool is_closed_ = false;
};

}  // namespace hotlens::record
