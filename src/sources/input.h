// A file, directory or stream that the user wants read, before its format is known.
#pragma once

#include <string>

#include "support/mapped_file.h"

namespace hotlens {

class Input {
 public:
  // `-` is standard input. If it is gzipped, everything here is about the unpacked content.
  explicit Input(const std::string& path);

  const std::string& name() const { return name_; }
  const FileStatus& status() const { return status_; }

  // The first bytes, by which formats are told apart. A stream goes on after them.
  std::string_view head() const { return head_; }
  const File& file() const { return file_; }

  // Makes the head a few thousand bytes long.
  void extend_head();

  // All of the content. A stream is first copied to a temporary file.
  File seekable() const;
  MappedFile map() const { return MappedFile(seekable()); }

  bool has_cut_gzip() const { return has_cut_gzip_; }

 private:
  void unpack();

  File file_;
  std::string name_;
  FileStatus status_;
  std::string head_;
  bool has_cut_gzip_ = false;
};

}  // namespace hotlens
