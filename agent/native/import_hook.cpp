#include "agent/native/import_hook.h"

#include "agent/native/imports.h"

namespace hotlens::agent {

void redirect_import(const Module& module, std::string_view name, void* replacement) {
  for (const LoadedLibrary& library : LoadedLibrary::list()) {
    if (library.load_bias != module.load_bias()) {
      continue;
    }

    for_each_import(library, [&](const Import& import) {
      if (import.name == name && !import.is_variable && import.target() != replacement) {
        replace_import(library, import, import.target(), replacement);
      }
    });
  }
}

}  // namespace hotlens::agent
