#include "agent/samplers/trap_policy.h"

#include <sys/utsname.h>

#include <cstdlib>

namespace hotlens::agent {
namespace {

// Before 6.11 it is no cheaper, and until 6.15 closing such an event could hang.
bool has_kernel_support() {
  utsname system = {};
  uname(&system);

  char* dot = nullptr;
  const long major = std::strtol(system.release, &dot, 10);
  return std::pair(major, std::strtol(dot + 1, nullptr, 10)) >= std::pair(6L, 15L);
}

bool is_being_debugged() {
  return read_text_file("/proc/self/status").find("TracerPid:\t0\n") == std::string::npos;
}

// Itself, or through a library that it opens.
bool may_set_handlers(const Module& module) {
  const ElfView& file = module.file();
  const ElfSection* table = file.find_section(".dynsym");

  for (uint64_t index = 1; table != nullptr && index < file.symbol_count(*table); ++index) {
    const ElfSymbol symbol = file.symbol(*table, index);
    const std::string_view name = symbol.section == SHN_UNDEF ? symbol.name : "";

    if (name == "sigaction" || name == "signal" || name == "__sysv_signal" || name == "dlopen") {
      return true;
    }
  }
  return table == nullptr;
}

}  // namespace

bool is_part_of_jdk(std::string_view path, const Module& jvm_library) {
  std::string_view home = jvm_library.path();
  home = home.substr(0, home.rfind("/lib/"));
  home.remove_suffix(home.ends_with("/jre") ? 4 : 0);

  return path.starts_with(home) && path.substr(home.size()).starts_with('/');
}

bool are_traps_safe(const Modules& modules, const Module& jvm_library) {
  const Module* agent = modules.find({reinterpret_cast<uint64_t>(&are_traps_safe)});

  for (uint32_t index = 0; index < modules.size(); ++index) {
    const Module& module = modules[index];
    if (&module != agent && !is_part_of_jdk(module.path(), jvm_library) &&
        may_set_handlers(module)) {
      return false;
    }
  }
  return has_kernel_support() && !is_being_debugged();
}

}  // namespace hotlens::agent
