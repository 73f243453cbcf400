#include "support/pages.h"

#include <sys/mman.h>

#include <new>

namespace hotlens {

Pages& Pages::operator=(Pages&& other) noexcept {
  std::swap(bytes_, other.bytes_);
  return *this;
}

Pages::~Pages() {
  if (!bytes_.empty()) {
    munmap(bytes_.data(), bytes_.size());
  }
}

Pages Pages::allocate(size_t size) {
  if (size == 0) {
    return {};
  }

  // The kernel aligns a mapping for huge pages if its size is a multiple of theirs.
  const bool is_large = size >= huge_page_size / 2;
  const size_t mapped_size = is_large ? size + -size % huge_page_size : size;

  void* memory = mmap(nullptr, mapped_size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    throw std::bad_alloc();
  }

  if (is_large) {
    madvise(memory, mapped_size, MADV_HUGEPAGE);
  }
  return Pages({static_cast<uint8_t*>(memory), mapped_size});
}

}  // namespace hotlens
