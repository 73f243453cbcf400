// A read-only mapping of a file, which survives the file's shrinking.
#pragma once

#include <string>

#include "support/file.h"
#include "support/pages.h"

namespace hotlens {

// Pages that vanish from any mapped file read as zeros instead of raising SIGBUS. Whoever has read
// a file calls verify() before trusting the result.
class MappedFile {
 public:
  explicit MappedFile(const File& file);

  Bytes bytes() const { return pages_.bytes(); }
  const std::string& name() const { return name_; }
  const FileStatus& status() const { return status_; }

  // Throws if the file has lost bytes since it was mapped.
  void verify() const;

 private:
  std::string name_;
  FileStatus status_;
  Pages pages_;
};

}  // namespace hotlens
