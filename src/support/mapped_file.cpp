#include "support/mapped_file.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>

#include "support/error.h"

namespace hotlens {
namespace {

// A signal handler can reach only globals.
std::atomic<uintptr_t> lost_address = 0;
uintptr_t page_size = 0;

void replace_lost_page(int number, siginfo_t* info, void* /*context*/) {
  const auto address = reinterpret_cast<uintptr_t>(info->si_addr);
  void* page = reinterpret_cast<void*>(address & ~(page_size - 1));
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;

  if (info->si_code != BUS_ADRERR || mmap(page, page_size, PROT_READ, flags, -1, 0) == MAP_FAILED) {
    signal(number, SIG_DFL);
    raise(number);
  }
  lost_address = address;
}

void install_handler() {
  page_size = sysconf(_SC_PAGESIZE);

  struct sigaction action = {};
  action.sa_sigaction = replace_lost_page;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGBUS, &action, nullptr);
}

}  // namespace

MappedFile::MappedFile(const File& file) : name_(file.name()), status_(file.status()) {
  static std::once_flag installed;
  std::call_once(installed, install_handler);

  if (status_.size == 0) {
    return;
  }

  // Callers pass over a file that cannot be mapped, which must not depend on the memory left.
  void* memory = mmap(nullptr, status_.size, PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  if (memory == MAP_FAILED && errno == ENOMEM) {
    throw std::bad_alloc();
  }
  if (memory == MAP_FAILED) {
    throw Error("{}: cannot map it into memory: {}", name_, describe_errno());
  }
  pages_ = Pages({static_cast<uint8_t*>(memory), status_.size});
}

void MappedFile::verify() const {
  const uintptr_t offset = lost_address - reinterpret_cast<uintptr_t>(bytes().data());
  if (offset < bytes().size()) {
    throw Error("{}: at offset {}: the file shrank, or its disk failed, while it was being read",
                name_, offset);
  }

  // libdw maps the same files again, and a file that is overwritten grows back.
  const auto now = file_status(name_);
  const bool is_same_file = now && now->inode == status_.inode && now->device == status_.device;
  if (is_same_file &&
      (now->size < status_.size || (lost_address != 0 && now->modified != status_.modified))) {
    throw Error("{}: at offset {}: the file shrank while it was being read", name_, now->size);
  }
}

}  // namespace hotlens
