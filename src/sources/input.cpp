#include "sources/input.h"

#include <unistd.h>

#include <vector>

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

  lseek(file_.descriptor(), 0, SEEK_SET);
  head_ = file_.read_up_to(head_size);
}

void Input::extend_head() {
  head_ += file_.read_up_to(extended_head_size - head_.size());
}

MappedFile Input::map() const {
  if (status_.is_regular) {
    return MappedFile(file_);
  }

  const File copy = File::temporary();
  copy.write_all(as_bytes(head_));

  std::vector<uint8_t> buffer(1 << 20);
  while (const size_t size = file_.read_some(buffer)) {
    copy.write_all({buffer.data(), size});
  }
  return MappedFile(copy);
}

}  // namespace hotlens
