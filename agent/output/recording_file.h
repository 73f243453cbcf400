// The file that a recording goes to.
#pragma once

#include "agent/system/handles.h"
#include "agent/system/result.h"

namespace hotlens::agent {

class RecordingFile {
 public:
  // An empty path gives a temporary file that has no name.
  static Result<RecordingFile> create(const std::string& path);

  const std::string& path() const { return path_; }
  uint64_t size() const { return size_; }

  // All or nothing.
  Failure append(std::string_view bytes);
  Failure overwrite(uint64_t offset, std::string_view bytes) const;

  // Does nothing if the path leads to this very file.
  Failure copy_to(const std::string& path) const;

 private:
  bool is_at(const std::string& path) const;

  Descriptor descriptor_;
  std::string path_;
  uint64_t size_ = 0;
};

}  // namespace hotlens::agent
