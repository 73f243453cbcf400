#include "support/shared_library.h"

#include <dlfcn.h>

#include "support/error.h"

namespace hotlens {

SharedLibrary::SharedLibrary(const std::string& file, std::string complaint)
    : handle_(dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL)), complaint_(std::move(complaint)) {
  // It may be installed, and lack only the memory.
  const char* cause = is_installed() ? nullptr : dlerror();
  if (cause != nullptr && std::string_view(cause).find("No such file") == std::string_view::npos) {
    complaint_ = fmt::format("cannot load {}: {}", file, cause);
  }
}

void* SharedLibrary::find_symbol(const char* name) const {
  void* symbol = is_installed() ? dlsym(handle_, name) : nullptr;
  if (symbol == nullptr) {
    throw Error("{}", complaint_);
  }
  return symbol;
}

}  // namespace hotlens
