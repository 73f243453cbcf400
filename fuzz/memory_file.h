// Gives a fuzzer's input a path, for code that opens files.
#pragma once

#include <sys/mman.h>

#include <string>

#include "support/file.h"

namespace hotlens {

inline File memory_file(Bytes content) {
  const int descriptor = memfd_create("fuzz", MFD_CLOEXEC);
  File file(descriptor, "/proc/self/fd/" + std::to_string(descriptor));

  file.write_all(content);
  return file;
}

}  // namespace hotlens
