// What an allocation, a wait or a transfer has beyond a sample of a clock.
#pragma once

#include <cmath>

#include "agent/storage/sample_log.h"

namespace hotlens::agent {

struct EventDetail {
  uint64_t size = 0;  // In bytes.
  uint64_t duration_ns = 0;
  uint64_t address = 0;
  double scale = 1;  // How many events like it this one stands for.

  // Of a park, in nanoseconds; or minus its deadline, in milliseconds since 1970.
  int64_t timeout = 0;

  EntryId subject = 0;  // A text: the class, the allocating function or the peer's address.
  uint32_t number = 0;  // The peer's port, or the collections that an object has survived.
  bool is_end_of_stream = false;

  uint64_t estimate(uint64_t amount) const {
    return std::llround(scale * static_cast<double>(amount));
  }

  // Zero if the table is full.
  EntryId store(InternTable& entries) const {
    return entries.add({reinterpret_cast<const uint8_t*>(this), sizeof *this});
  }
};

// False if the table has had no room for a part of them.
inline bool is_stored(const Sample& sample, const EventDetail& detail) {
  return sample.stack != 0 && sample.labels != unstored_labels && sample.detail != 0 &&
         detail.subject != 0;
}

}  // namespace hotlens::agent
