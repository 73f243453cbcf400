#include "sources/input.h"

#include <vector>

namespace hotlens {
namespace {

constexpr size_t head_size = 16;

}  // namespace

Input::Input(const std::string& path) : file_(File::open(path)), status_(file_.status()) {
  if (!status_.is_directory) {
    head_ = file_.read_up_to(head_size);
  }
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
