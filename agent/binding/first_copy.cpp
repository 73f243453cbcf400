#include "agent/binding/first_copy.h"

#include <dlfcn.h>

#include "agent/native/imports.h"

namespace hotlens::agent {
namespace {

void* find_if_agent(const std::string& path, const char* name) {
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) {
    return nullptr;
  }

  const bool is_agent = dlsym(library, "Java_hotlens_Native_bind") != nullptr;
  void* function = is_agent ? dlsym(library, name) : nullptr;
  dlclose(library);
  return function;
}

}  // namespace

void* find_in_earlier_copy(const char* name) {
  Dl_info own = {};
  dladdr(reinterpret_cast<void*>(find_in_earlier_copy), &own);

  for (const LoadedLibrary& library : LoadedLibrary::list()) {
    const std::string& path = library.name;
    if (path == own.dli_fname) {
      break;
    }
    if (void* function = path.empty() ? nullptr : find_if_agent(path, name)) {
      return function;
    }
  }
  return nullptr;
}

}  // namespace hotlens::agent
