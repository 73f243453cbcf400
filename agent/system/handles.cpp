#include "agent/system/handles.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

namespace hotlens::agent {

Descriptor::~Descriptor() {
  if (number_ >= 0) {
    close(number_);
  }
}

Descriptor Descriptor::open_to_read(const std::string& path) {
  return Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
}

Mapping::Mapping(size_t size, int protection, int flags, int file) {
  void* start = mmap(nullptr, size, protection, flags, file, 0);
  if (start != MAP_FAILED) {
    bytes_ = {static_cast<uint8_t*>(start), size};
  }
}

Mapping::~Mapping() {
  if (!bytes_.empty()) {
    munmap(data(), size());
  }
}

Mapping Mapping::zeroed(size_t size) {
  Mapping mapping(size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
  madvise(mapping.data(), mapping.size(), MADV_NOHUGEPAGE);
  return mapping;
}

Mapping Mapping::zeroed_in_huge_pages(size_t size) {
  // Linux 6.7 and later align a mapping of whole huge pages by themselves.
  Mapping mapping = zeroed(size);
  madvise(mapping.data(), mapping.size(), MADV_HUGEPAGE);
  return mapping;
}

Mapping Mapping::of_file(const Descriptor& file) {
  struct stat status = {};
  fstat(file.number(), &status);
  return Mapping(status.st_size, PROT_READ, MAP_PRIVATE, file.number());
}

Mapping Mapping::shared(const Descriptor& file, size_t size) {
  return Mapping(size, PROT_READ | PROT_WRITE, MAP_SHARED, file.number());
}

void Mapping::release_pages() const {
  madvise(data(), size(), MADV_DONTNEED);
}

std::string read_text_file(const std::string& path) {
  const Descriptor file = Descriptor::open_to_read(path);
  std::array<char, 4096> block;
  std::string text;

  for (ssize_t size = 0; (size = read(file.number(), block.data(), block.size())) > 0;) {
    text.append(block.data(), size);
  }
  return text;
}

bool write_text_file(const std::string& path, std::string_view text) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  return write(file.number(), text.data(), text.size()) == static_cast<ssize_t>(text.size());
}

}  // namespace hotlens::agent
