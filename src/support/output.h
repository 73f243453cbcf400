// Where results go: standard output, or a file that appears only once it is whole.
#pragma once

#include <fmt/core.h>

#include <iterator>
#include <string>

#include "support/file.h"

namespace hotlens {

class Output {
 public:
  // `-` is standard output. A regular file keeps its old content until commit().
  explicit Output(const std::string& path = "-");
  explicit Output(File file) : file_(std::move(file)) {}
  Output(const Output&) = delete;

  // Where the text will be seen, which decides its colours and width. A pager may lie between.
  int descriptor() const { return destination_ >= 0 ? destination_ : file_.descriptor(); }
  void set_destination(int descriptor) { destination_ = descriptor; }

  void write(std::string_view text) {
    buffer_ += text;
    flush_if_full();
  }

  template <typename... Arguments>
  void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(buffer_), format, std::forward<Arguments>(arguments)...);
    flush_if_full();
  }

  // For a large block, which the buffer would only copy.
  void write_directly(Bytes bytes) {
    flush();
    file_.write_all(bytes);
  }

  // For what must outlast a crash of the machine.
  void wait_for_disk() {
    flush();
    file_.wait_for_disk();
  }

  // Without this call, a file is left as it was.
  void commit();

 private:
  // Small enough to stay in the CPU's cache.
  static constexpr size_t buffer_size = 256 << 10;

  void flush_if_full() {
    if (buffer_.size() >= buffer_size) {
      flush();
    }
  }

  void flush();
  void replace_final_file() const;

  File file_;
  int destination_ = -1;
  std::string buffer_;
  std::string final_path_;  // Empty once committed, and when writing in place.
  unsigned mode_ = 0;
};

}  // namespace hotlens
