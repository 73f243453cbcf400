// Splits a JFR file into its chunks, which may have been cut short or joined by `cat`.
#pragma once

#include <vector>

#include "core/byte_cursor.h"

namespace hotlens::jfr {

// Each chunk has its own.
struct Clock {
  uint64_t start_ns = 0;  // Since 1970.
  uint64_t duration_ns = 0;
  uint64_t start_ticks = 0;
  double tick_ns = 1;

  uint64_t span_ns(uint64_t ticks) const;
  uint64_t time_ns(uint64_t ticks) const;
};

struct ChunkPlace {
  uint64_t offset = 0;  // In the file.
  Bytes bytes;          // With the header.
  bool is_cut = false;  // Its end is missing, or its writer never said where that is.
  Clock clock;
};

struct FileLayout {
  std::vector<ChunkPlace> chunks;
  uint64_t stray_bytes = 0;  // In no chunk.
};

FileLayout find_chunks(Bytes file);

// Rounds, and stays far from overflow whatever a damaged file holds.
uint64_t to_amount(double value);

}  // namespace hotlens::jfr
