// Names the running kernel's code, from /proc/kallsyms.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/kallsyms_parser.h"

namespace hotlens::agent {

class KernelSymbols {
 public:
  static KernelSymbols read(const std::string& path = "/proc/kallsyms");

  // Empty if the address has no name.
  std::string_view find(uint64_t address) const;

 private:
  struct Entry {
    uint64_t start;
    uint32_t name;  // Its offset in `names_`. A symbol that is not code has the empty name.
  };

  void add(const KernelSymbolLine& symbol);

  std::vector<Entry> entries_;
  std::string names_ = {'\0'};
};

}  // namespace hotlens::agent
