// Names the blob that a call goes to, among all those of a process.
#pragma once

#include "sources/jit/blob_source.h"

namespace hotlens::jit {

class BlobDirectory {
 public:
  explicit BlobDirectory(const BlobSource& source);

  // Of the blob that was there at that time, or of the only one that ever was.
  TargetName name_at(RuntimeAddress address, std::optional<uint64_t> time_ns) const;

 private:
  struct Entry {
    RuntimeRange range;
    std::string name;
    uint64_t created_ns = 0;
    uint64_t retired_ns = 0;
    RuntimeAddress furthest_end;  // Of it and those before it.
  };

  std::vector<Entry> entries_;  // By start.
};

}  // namespace hotlens::jit
