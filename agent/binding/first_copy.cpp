#include "agent/binding/first_copy.h"

#include <dlfcn.h>
#include <link.h>

#include <string>
#include <vector>

namespace hotlens::agent {
namespace {

// In the order of their loading.
std::vector<std::string> list_libraries() {
  std::vector<std::string> paths;

  const auto add = [](dl_phdr_info* library, size_t /*size*/, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &paths);
  return paths;
}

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

  for (const std::string& path : list_libraries()) {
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
