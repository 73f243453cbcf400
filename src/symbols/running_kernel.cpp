#include "symbols/running_kernel.h"

#include <elf.h>
#include <fmt/core.h>
#include <linux/perf_event.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <ctime>

namespace hotlens::running_kernel {
namespace {

utsname system_names() {
  utsname names = {};
  uname(&names);
  return names;
}

BuildId build_id_in(const std::string& notes_path) {
  return BuildId::from_notes(as_bytes(read_file(notes_path).value_or("")));
}

std::chrono::nanoseconds time_of(clockid_t clock) {
  timespec time = {};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

// No system call returns this clock, so take a sample: that of a page fault of this thread.
std::optional<ClockReading> read_perf_clock() {
  perf_event_attr attribute = {
      .type = PERF_TYPE_SOFTWARE, .size = sizeof attribute, .config = PERF_COUNT_SW_PAGE_FAULTS};
  attribute.sample_period = 1;
  attribute.sample_type = PERF_SAMPLE_TIME;
  attribute.exclude_kernel = 1;

  const File event(syscall(SYS_perf_event_open, &attribute, 0, -1, -1, PERF_FLAG_FD_CLOEXEC), "");
  const size_t page_size = sysconf(_SC_PAGESIZE);
  void* memory =
      mmap(nullptr, 2 * page_size, PROT_READ | PROT_WRITE, MAP_SHARED, event.descriptor(), 0);
  if (memory == MAP_FAILED) {
    return std::nullopt;
  }

  const Pages buffer({static_cast<uint8_t*>(memory), 2 * page_size});
  const Pages untouched = Pages::allocate(page_size);
  *static_cast<volatile uint8_t*>(untouched.bytes().data()) = 1;
  const WallTime now = std::chrono::system_clock::now();

  const auto time_ns = load<uint64_t>(&buffer.bytes()[page_size + sizeof(perf_event_header)]);
  return time_ns != 0 ? std::optional(ClockReading{time_ns, now}) : std::nullopt;
}

}  // namespace

std::string hostname() {
  return system_names().nodename;
}

std::string release() {
  return system_names().release;
}

WallTime boot_time() {
  return std::chrono::system_clock::now() - time_of(CLOCK_BOOTTIME) - std::chrono::seconds(1);
}

std::chrono::nanoseconds time_asleep() {
  const auto awake = time_of(CLOCK_MONOTONIC);
  return time_of(CLOCK_BOOTTIME) - awake;
}

std::optional<ClockReading> read_clock(std::optional<int> clock_id) {
  if (clock_id) {
    return ClockReading{static_cast<uint64_t>(time_of(*clock_id).count()),
                        std::chrono::system_clock::now()};
  }

  static const std::optional<ClockReading> reading = read_perf_clock();
  return reading;
}

BuildId build_id() {
  return build_id_in("/sys/kernel/notes");
}

BuildId module_build_id(std::string_view module) {
  return build_id_in(fmt::format("/sys/module/{}/notes/.note.gnu.build-id", module));
}

ElfFilePointer vdso() {
  const auto* image = reinterpret_cast<const uint8_t*>(getauxval(AT_SYSINFO_EHDR));
  if (image == nullptr) {
    return nullptr;
  }

  // The section headers come last.
  const auto header = load<Elf64_Ehdr>(image);
  const size_t size = header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr);
  return ElfFile::from_memory("the running kernel's vdso", std::string(as_text({image, size})));
}

}  // namespace hotlens::running_kernel
