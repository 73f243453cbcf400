// A file, directory or stream that the user wants read, before its format is known.
#pragma once

#include <string>

#include "support/mapped_file.h"

namespace hotlens {

class Input {
 public:
  // `-` is standard input.
  explicit Input(const std::string& path);

  const std::string& name() const { return file_.name(); }
  const FileStatus& status() const { return status_; }

  // The first bytes, by which formats are told apart. A stream goes on after them.
  std::string_view head() const { return head_; }
  const File& file() const { return file_; }

  // All of the content. A stream is first copied to a temporary file.
  MappedFile map() const;

 private:
  File file_;
  FileStatus status_;
  std::string head_;
};

}  // namespace hotlens
