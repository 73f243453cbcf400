// Works out which blob holds an address at which time.
#pragma once

#include "sources/jit/blob_source.h"

namespace hotlens::jit {

struct BlobChange {
  uint64_t time_ns = 0;
  bool is_arrival = true;
  uint32_t blob = 0;
};

struct BlobTimeline {
  std::vector<BlobChange> changes;  // In time order.
  uint64_t contested = 0;  // Blobs that never arrive: they share an address, and have no times.
};

// Also retires each blob whose start a later one takes, and erases times that mean nothing.
BlobTimeline make_timeline(BlobSource& source);

}  // namespace hotlens::jit
