// A file of a recording, from which the header's sections and the records are read.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/perf/abi.h"
#include "sources/perf_data/byte_source.h"
#include "support/mapped_file.h"

namespace hotlens::perf_data {

class DataFile {
 public:
  // It is mapped, unless `may_stream` and that would take much of what `ulimit -v` allows.
  DataFile(File file, bool may_stream);
  DataFile(const DataFile&) = delete;

  uint64_t size() const { return size_; }
  bool holds(perf::FileSection section) const {
    return section.offset <= size_ && section.size <= size_ - section.offset;
  }

  // Empty unless the file holds it.
  std::string read(perf::FileSection section) const;

  // Ends where the section or the file ends. This object must outlive it.
  std::unique_ptr<ByteSource> open(perf::FileSection section, BlockStore& blocks) const;

  // Throws if the file has shrunk.
  void verify() const;

 private:
  File file_;
  std::optional<MappedFile> mapping_;
  uint64_t size_;
};

}  // namespace hotlens::perf_data
