// Finds the blobs in what HotSpot prints with -XX:+PrintAssembly, with or without a disassembler.
#pragma once

#include "sources/jit/blob_source.h"
#include "sources/jit/log_lines.h"

namespace hotlens::jit {

struct LoggedBlob {
  CodeBlob blob;          // Its time is the JVM's uptime: that of the last compilation so far.
  std::string_view text;  // Holds all of its lines of code, and perhaps others between them.
  bool has_bytes = false;
};

// It refers to the text that it was made from.
struct AssemblyLog {
  LogDialect dialect;
  std::vector<LoggedBlob> blobs;
  bool has_times = true;

  // Without a disassembler, the old headers say nothing of where the code is.
  uint64_t blobs_without_range = 0;

  // The counts, in words.
  std::string describe() const;
};

// One pass, which reads no more of a line of code than its address.
AssemblyLog scan_assembly_log(std::string_view text);

// The blobs of one process. `start_ns` is when its JVM started. The log must outlive the result.
BlobSource blobs_of_process(const AssemblyLog& log, Architecture architecture,
                            std::optional<uint64_t> start_ns);

}  // namespace hotlens::jit
