// What glibc 2.17 lacks, for the libraries that a JVM loads. They do not export it.
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <span>

namespace {

struct ObjectSearch {
  ElfW(Addr) address;
  void* frame_table = nullptr;
};

int search_object(dl_phdr_info* object, size_t /*size*/, void* data) {
  auto& search = *static_cast<ObjectSearch*>(data);
  bool holds_address = false;
  search.frame_table = nullptr;

  for (const ElfW(Phdr) & segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    const ElfW(Addr) start = object->dlpi_addr + segment.p_vaddr;

    if (segment.p_type == PT_LOAD && search.address - start < segment.p_memsz) {
      holds_address = true;
    } else if (segment.p_type == PT_GNU_EH_FRAME) {
      search.frame_table = reinterpret_cast<void*>(start);
    }
  }
  return holds_address ? 1 : 0;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

// libstdc++ skips atomic operations while this is set. A JVM always has threads.
char __libc_single_threaded = 0;

// Only libgcc calls this, to throw an exception, and it wants only the frame table.
int _dl_find_object(void* address, dl_find_object* result) noexcept {
  ObjectSearch search = {reinterpret_cast<ElfW(Addr)>(address)};
  if (dl_iterate_phdr(search_object, &search) == 0) {
    return -1;
  }

  *result = {};
  result->dlfo_eh_frame = search.frame_table;
  return 0;
}

// On x86-64 and AArch64, glibc's `struct stat` is the kernel's.
int stat(const char* path, struct stat* status) noexcept {
  return static_cast<int>(syscall(SYS_newfstatat, AT_FDCWD, path, status, 0));
}

int lstat(const char* path, struct stat* status) noexcept {
  return static_cast<int>(syscall(SYS_newfstatat, AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW));
}

int fstat(int descriptor, struct stat* status) noexcept {
  return static_cast<int>(syscall(SYS_fstat, descriptor, status));
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
