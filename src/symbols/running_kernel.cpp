#include "symbols/running_kernel.h"

#include <elf.h>
#include <fmt/core.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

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

}  // namespace

std::string hostname() {
  return system_names().nodename;
}

std::string release() {
  return system_names().release;
}

WallTime boot_time() {
  timespec uptime = {};
  clock_gettime(CLOCK_BOOTTIME, &uptime);
  return std::chrono::system_clock::now() - std::chrono::seconds(uptime.tv_sec + 1);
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
