// A kernel's list of its own symbols, in the format of /proc/kallsyms.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/kallsyms_parser.h"
#include "core/symbol_table.h"
#include "model/code.h"
#include "support/file.h"

namespace hotlens {

class Kallsyms {
 public:
  explicit Kallsyms(const File& file);
  explicit Kallsyms(std::string_view text);
  Kallsyms(const Kallsyms&) = delete;

  // True also for a list whose addresses were hidden from this user, and read as zeros.
  bool empty() const { return names_.empty(); }

  // The tables refer to this object's names, and are keyed by the offsets of locations.

  // The kernel's functions, moved to where they were during the recording.
  SymbolTable kernel_symbols(const Code& kernel) const;

  // A module's functions. Empty unless the list has the module where the recording had it.
  SymbolTable module_symbols(const Code& module) const;

 private:
  struct Entry {
    uint64_t address;
    uint32_t name_start;
    uint16_t name_size;
    bool is_function;
  };

  void add(const KernelSymbolLine& symbol);
  void sort();
  std::string_view name_of(const Entry& entry) const;
  SymbolTable make_table(std::span<const Entry> entries, uint64_t shift, uint64_t end) const;

  std::string names_;
  std::vector<Entry> kernel_;
  std::map<std::string, std::vector<Entry>, std::less<>> modules_;  // By `[name]`.
};

// The name that the kernel knows a module by: `snd_pcm` for `/lib/modules/.../snd-pcm.ko.xz`.
std::string kernel_module_name(std::string_view path);

}  // namespace hotlens
