// The file that a recording goes to.
#pragma once

#include "agent/system/handles.h"
#include "agent/system/result.h"

namespace hotlens::agent {

class RecordingFile {
 public:
  // An empty path gives a temporary file that has no name. What the file holds stays until the
  // first append().
  static Result<RecordingFile> create(const std::string& path);

  // Fails if the path is taken. Each chunk in it is to begin with the mark.
  static Result<RecordingFile> create_new(const std::string& path, std::string mark);

  // Stands for a file that could not be created. Whatever is done with it fails with that error.
  static RecordingFile missing(Error error);

  bool exists() const { return static_cast<bool>(descriptor_); }
  const std::string& path() const { return path_; }
  const std::string& mark() const { return mark_; }
  uint64_t size() const { return size_; }

  bool is_new() const { return is_new_; }
  bool is_removed() const;
  void remove() const;

  // All or nothing.
  Failure append(std::string_view bytes);
  Failure overwrite(uint64_t offset, std::string_view bytes) const;

  Failure append_all_of(const RecordingFile& other);

  // Does nothing if the path leads to this very file.
  Failure copy_to(const std::string& path) const;

 private:
  static Result<RecordingFile> open_file(const std::string& path, int flags);
  bool is_at(const std::string& path) const;

  Descriptor descriptor_;
  std::string path_;
  std::string mark_;
  uint64_t size_ = 0;
  bool is_new_ = false;
  Failure why_missing_;
};

}  // namespace hotlens::agent
