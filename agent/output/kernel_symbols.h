// Names the running kernel's code, from /proc/kallsyms.
#pragma once

#include <string>
#include <vector>

#include "agent/system/handles.h"
#include "core/kallsyms_parser.h"

namespace hotlens::agent {

// The kernel is slow to print the list, so it is read only as far as the addresses need. It begins
// with the kernel's own code, in order; its data and the modules follow.
class KernelSymbols {
 public:
  explicit KernelSymbols(const std::string& path = "/proc/kallsyms");
  KernelSymbols(const KernelSymbols&) = delete;

  // Empty if the address has no name. The text is good until the next call.
  std::string_view find(uint64_t address);

 private:
  // There are over a hundred thousand.
  struct [[gnu::packed]] Entry {
    uint64_t start;
    uint32_t name;  // Its offset in `names_`. A symbol that is not code has the empty name.
  };

  bool has_passed(uint64_t address) const;
  void read_block();
  void add(const KernelSymbolLine& symbol);

  Descriptor file_;  // Closed at the end of the list.
  KallsymsParser parser_;
  bool has_met_modules_ = false;

  std::vector<Entry> entries_;
  std::string names_ = {'\0'};
};

}  // namespace hotlens::agent
