// An append-only list of samples with many writers, which may be signal handlers, and one reader.
#pragma once

#include <atomic>

#include "agent/storage/intern_table.h"

namespace hotlens::agent {

enum class SampleKind : uint8_t {
  cpu,
  wall,
  perf_event,

  // These have an EventDetail.
  allocation,
  monitor_wait,
  park,
  native_allocation,
  socket_read,
  socket_write,
  queue_wait,

  // The items of a list of what has not been freed, and its end.
  live_object,
  unfreed_memory,
  list_end,
};

enum class ThreadState : uint8_t { runnable, sleeping };

// In place of labels for which the table had no room. No entry has this id.
constexpr EntryId unstored_labels = UINT32_MAX;

struct Sample {
  uint64_t time_ns = 0;
  uint32_t thread = 0;  // Its serial number.
  EntryId stack = 0;
  uint32_t weight = 1;  // In sampling intervals.
  SampleKind kind = SampleKind::cpu;
  ThreadState state = ThreadState::runnable;
  EntryId labels = 0;  // See labels/label_set.h.
  EntryId detail = 0;  // See event_detail.h.
};

class SampleLog {
 public:
  explicit SampleLog(size_t capacity_bytes) : memory_(Mapping::zeroed(capacity_bytes)) {}

  bool is_mapped() const { return static_cast<bool>(memory_); }
  size_t used_bytes() const { return claimed_.load(std::memory_order_relaxed) * sizeof(Slot); }

  // False if the log is full.
  bool append(const Sample& sample) {
    const size_t index = claimed_.fetch_add(1, std::memory_order_relaxed);
    if (index >= capacity()) {
      return false;
    }

    Slot& slot = memory_.as<Slot>()[index];
    slot.sample = sample;
    std::atomic_ref(slot.is_written).store(true, std::memory_order_release);
    return true;
  }

  void prefetch_room() const {
    const size_t index = std::min(claimed_.load(std::memory_order_relaxed), capacity());
    __builtin_prefetch(memory_.as<Slot>() + index, 1);
  }

  size_t unread() const { return std::min(claimed_.load(), capacity()) - read_; }

  // The oldest sample that has not been read. Null if there is none, or if it is half written.
  const Sample* read_next() {
    Slot* slot = memory_.as<Slot>() + read_;
    if (read_ == capacity() || !std::atomic_ref(slot->is_written).load(std::memory_order_acquire)) {
      return nullptr;
    }

    ++read_;
    return &slot->sample;
  }

  // Nobody else may be using the log.
  void clear() {
    memory_.release_pages();
    claimed_ = 0;
    read_ = 0;
  }

 private:
  struct Slot {
    Sample sample;
    bool is_written;
  };

  size_t capacity() const { return memory_.size() / sizeof(Slot); }

  Mapping memory_;
  std::atomic<size_t> claimed_ = 0;
  size_t read_ = 0;
};

}  // namespace hotlens::agent
