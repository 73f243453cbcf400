#include "sources/jit/log_file.h"

#include <algorithm>

#include "sources/input.h"
#include "support/error.h"

namespace hotlens::jit {

LogFile::LogFile(const std::string& path)
    : path_(path), file_(Input(path).map()), log_(scan_assembly_log(as_text(file_.bytes()))) {
  if (log_.blobs.empty()) {
    const bool has_nul = as_text(file_.bytes()).find('\0') != std::string_view::npos;
    throw Error("{}: no code of a JVM is printed in it. {}", path,
                has_nul ? "It holds NUL bytes: if it is UTF-16, or compressed by anything but "
                          "gzip, make it plain UTF-8."
                        : "Run java with -XX:+UnlockDiagnosticVMOptions -XX:+PrintAssembly.");
  }

  for (const LoggedBlob& logged : log_.blobs) {
    starts_.push_back(logged.blob.range.start);
  }
  std::ranges::sort(starts_);
}

bool LogFile::has_blob_in(RuntimeRange range) const {
  const auto first = std::ranges::lower_bound(starts_, range.start);
  return first != starts_.end() && *first < range.end;
}

}  // namespace hotlens::jit
