// Reads a jitdump: the code that a JIT has written down for perf (perf's
// jitdump-specification.txt).
#pragma once

#include "core/byte_cursor.h"
#include "sources/jit/blob_source.h"

namespace hotlens::jit {

struct Jitdump {
  BlobSource source;  // Its times are those of the dump, and its timing is yet to be judged.
  bool has_cpu_timestamps = false;

  // Whole records.
  uint64_t loads = 0;
  uint64_t moves = 0;
  uint64_t line_tables = 0;
  uint64_t unwind_tables = 0;

  uint64_t damaged_records = 0;
  uint64_t unread_bytes = 0;  // At the end, in no whole record.

  // The counts, in words.
  std::string describe() const;
};

bool is_jitdump(std::string_view head);

// The bytes must outlive the result. Throws if their header is not that of a jitdump.
Jitdump read_jitdump(Bytes bytes, const std::string& name);

}  // namespace hotlens::jit
