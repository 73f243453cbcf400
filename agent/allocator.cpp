// The library's own `new` and `delete`, which take large blocks from the kernel.
//
// When glibc frees a large block, it raises the size from which it gives memory back, for the whole
// process. Each of its arenas would then keep megabytes of what past recordings have freed.
#include <sys/mman.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <new>

namespace {

constexpr size_t least_mapped_bytes = 120 << 10;

struct alignas(std::max_align_t) Header {
  size_t mapped_bytes;  // Zero if the block is malloc's.
};

void* map(size_t size) {
  void* block = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return block != MAP_FAILED ? block : nullptr;
}

}  // namespace

// The standard library's other forms end in these.

void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  const size_t block_bytes = sizeof(Header) + size;
  if (void* block = block_bytes >= least_mapped_bytes ? map(block_bytes) : nullptr) {
    return new (block) Header{block_bytes} + 1;
  }

  void* block = std::malloc(block_bytes);
  return block != nullptr ? new (block) Header{0} + 1 : nullptr;
}

void* operator new(size_t size) {
  void* memory = operator new(size, std::nothrow);
  if (memory == nullptr) {
    std::fputs("hotlens: the process is out of memory\n", stderr);
    std::abort();
  }
  return memory;
}

void operator delete(void* memory) noexcept {
  if (memory == nullptr) {
    return;
  }

  Header* header = static_cast<Header*>(memory) - 1;
  if (header->mapped_bytes != 0) {
    munmap(header, header->mapped_bytes);
  } else {
    std::free(header);
  }
}

void operator delete(void* memory, size_t /*size*/) noexcept {
  operator delete(memory);
}
