#include "support/shared_library.h"

#include <dlfcn.h>

#include "support/error.h"

namespace hotlens {

SharedLibrary::SharedLibrary(const std::string& file, std::string complaint)
    : handle_(dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL)), complaint_(std::move(complaint)) {}

void* SharedLibrary::find_symbol(const char* name) const {
  void* symbol = is_installed() ? dlsym(handle_, name) : nullptr;
  if (symbol == nullptr) {
    throw Error("{}", complaint_);
  }
  return symbol;
}

}  // namespace hotlens
