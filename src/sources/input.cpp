#include "sources/input.h"

#include "sources/gzip.h"

namespace hotlens {
namespace {

constexpr size_t head_size = 16;
constexpr size_t extended_head_size = 4096;

}  // namespace

Input::Input(const std::string& path)
    : file_(File::open(path)), name_(file_.name()), status_(file_.status()) {
  if (!status_.is_directory) {
    head_ = file_.read_up_to(head_size);
  }
  if (head_.starts_with(gzip_magic)) {
    unpack();
  }
}

void Input::unpack() {
  File unpacked = File::temporary();
  has_cut_gzip_ = !gunzip(head_, file_, unpacked);
  file_ = std::move(unpacked);

  // The times stay: they tell when the recording was made.
  status_.is_regular = true;
  status_.size = file_.status().size;

  file_.seek(0);
  head_ = file_.read_up_to(head_size);
}

void Input::extend_head() {
  head_ += file_.read_up_to(extended_head_size - head_.size());
}

File Input::seekable() const {
  if (status_.is_regular) {
    return file_.duplicate();
  }

  File copy = File::temporary();
  copy.write_all(as_bytes(head_));
  file_.copy_rest_to(copy);
  return copy;
}

}  // namespace hotlens
