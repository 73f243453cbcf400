#include "sources/pack/libarchive.h"

#include <dlfcn.h>

#include "support/error.h"

namespace hotlens::pack {

void* find_in_libarchive(const char* name) {
  static void* const library = dlopen("libarchive.so.13", RTLD_LAZY | RTLD_LOCAL);

  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) {
    throw Error("packs need libarchive.so.13, 3.3.3 or later: sudo apt install libarchive13");
  }
  return function;
}

}  // namespace hotlens::pack
