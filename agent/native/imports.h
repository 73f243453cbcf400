// The words through which a loaded library calls the functions of others.
#pragma once

#include <link.h>

#include <atomic>
#include <functional>
#include <string>
#include <vector>

namespace hotlens::agent {

// What the dynamic linker tells of a library.
struct LoadedLibrary {
  std::string name;  // Empty for the program.
  uint64_t load_bias = 0;
  std::vector<Elf64_Phdr> segments;

  // In the order of their loading.
  static std::vector<LoadedLibrary> list();

  bool holds(const void* address) const;

  // Calls `use` while the library is fully relocated and cannot be unloaded, unless it is gone.
  // That waits for the dynamic linker, so the caller must hold no lock that a hook takes.
  void while_pinned(const std::function<void()>& use) const;
};

struct Import {
  std::string_view name;
  void** slot;
  bool is_defined_here;
  bool is_variable;  // The program may have changed it.

  void* target() const { return std::atomic_ref(*slot).load(); }
};

// The library must be pinned. Also visits the variables that were initialized with a function.
void for_each_import(const LoadedLibrary& library, const std::function<void(const Import&)>& visit);

// Does nothing unless the slot still holds `expected`.
void replace_import(const LoadedLibrary& library, const Import& import, void* expected,
                    void* replacement);

}  // namespace hotlens::agent
