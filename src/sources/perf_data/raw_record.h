// One record of a perf.data stream, before it is parsed.
#pragma once

#include "core/byte_cursor.h"
#include "core/perf/abi.h"
#include "support/error.h"

namespace hotlens::perf_data {

// For messages. A record that was compressed has the position of the record that held it.
struct FilePosition {
  const std::string* file = nullptr;
  uint64_t offset = 0;

  Error error(std::string_view cause) const {
    return Error("{}: at offset {}: {}", *file, offset, cause);
  }
};

struct RawRecord {
  const uint8_t* start = nullptr;
  FilePosition position;
  perf_event_header header = {};

  Bytes bytes() const { return {start, header.size}; }
  ByteCursor body() const { return ByteCursor(bytes(), sizeof header); }

  // Throws if reading the body went past its end.
  void require(const ByteCursor& cursor, std::string_view kind) const {
    if (!cursor.ok()) {
      throw too_short(kind);
    }
  }

  Error too_short(std::string_view kind) const {
    return position.error(
        fmt::format("a damaged {} record: its fields do not fit its {} bytes", kind, header.size));
  }
};

}  // namespace hotlens::perf_data
