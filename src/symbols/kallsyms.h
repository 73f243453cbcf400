// A kernel's list of its own symbols, in the format of /proc/kallsyms.
#pragma once

#include <string>
#include <vector>

#include "core/symbol_table.h"
#include "model/code.h"

namespace hotlens {

class Kallsyms {
 public:
  explicit Kallsyms(std::string text);
  Kallsyms(const Kallsyms&) = delete;

  // True also for a list whose addresses were hidden from this user, and read as zeros.
  bool empty() const { return entries_.empty(); }

  // The tables refer to this object's text, and are keyed by the offsets of locations.

  // The kernel's functions, moved to where they were during the recording.
  SymbolTable kernel_symbols(const Code& kernel) const;

  // A module's functions. Empty unless the list has the module where the recording had it.
  SymbolTable module_symbols(const Code& module) const;

 private:
  struct Entry {
    uint64_t address;
    std::string_view name;
    std::string_view module;
    bool is_code;
  };

  std::string text_;
  std::vector<Entry> entries_;  // By module, then by address.
};

// The name that the kernel knows a module by: `snd_pcm` for `/lib/modules/.../snd-pcm.ko.xz`.
std::string kernel_module_name(std::string_view path);

}  // namespace hotlens
