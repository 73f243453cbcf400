// Carries large records from signal handlers to the writer. Its memory is used again as soon as
// the writer has caught up, so it mostly stays in the CPU's cache.
#pragma once

#include <atomic>
#include <functional>

#include "agent/system/handles.h"

namespace hotlens::agent {

class Spool {
 public:
  explicit Spool(size_t capacity_bytes) : memory_(Mapping::zeroed(capacity_bytes)) {}

  bool is_mapped() const { return static_cast<bool>(memory_); }
  bool has_room_for(size_t size) const;
  size_t unread_bytes() const { return unread_bytes_.load(std::memory_order_relaxed); }

  // Room for a record, aligned to eight bytes, which must be published. Empty if there is none.
  std::span<uint8_t> reserve(size_t size);
  void publish(std::span<uint8_t> record);

  void count_refusal() { refusals_.fetch_add(1, std::memory_order_relaxed); }

  // The rest is for the one reader.

  uint64_t take_refusals() { return refusals_.exchange(0); }

  // Visits the records that have been published since the last call, in no particular order.
  void drain(const std::function<void(Bytes)>& visit);

  // Nobody else may be using the spool.
  void clear();

 private:
  struct Header {
    Header* next;
    size_t size;
  };

  static size_t room_for(size_t size) { return sizeof(Header) + (size + 7) / 8 * 8; }

  Mapping memory_;
  std::atomic<size_t> reserved_bytes_ = 0;
  std::atomic<size_t> unread_bytes_ = 0;
  std::atomic<Header*> published_ = nullptr;
  std::atomic<uint64_t> refusals_ = 0;
  size_t read_bytes_ = 0;
};

}  // namespace hotlens::agent
