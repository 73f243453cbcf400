// Gives the program's large arrays huge pages. A profile of millions of frames otherwise spends a
// third of its time in page faults, since most kernels hand out huge pages only when asked.
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "support/pages.h"

namespace {

void* allocate(size_t size) {
  if (size < hotlens::huge_page_size) {
    return std::malloc(std::max<size_t>(size, 1));
  }

  void* memory = nullptr;
  if (posix_memalign(&memory, hotlens::huge_page_size, size) != 0) {
    return nullptr;
  }
  madvise(memory, size, MADV_HUGEPAGE);
  return memory;
}

}  // namespace

// The library's other forms of new and delete call these.
void* operator new(size_t size) {
  void* memory = allocate(size);
  if (memory == nullptr) {
    throw std::bad_alloc();
  }
  return memory;
}

void operator delete(void* memory) noexcept {
  std::free(memory);
}

void operator delete(void* memory, size_t /*size*/) noexcept {
  std::free(memory);
}
