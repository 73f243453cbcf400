// Matches the address ranges of DWARF entries against a sorted batch of addresses.
#pragma once

#include <elfutils/libdw.h>

#include <algorithm>
#include <span>

#include "core/elf/elf_view.h"

namespace hotlens {

inline ElfAddress lowest_code_address(const ElfView& file) {
  ElfAddress lowest{UINT64_MAX};

  for (const ElfSection& section : file.sections()) {
    lowest = section.is_code() ? std::min(lowest, section.range.start) : lowest;
  }
  return lowest;
}

class AddressBatch {
 public:
  // Linkers move the ranges of discarded code to zero or thereabouts, where they would cover real
  // code. So ranges that start below `lowest_code` are ignored.
  AddressBatch(std::span<const ElfAddress> addresses, ElfAddress lowest_code)
      : addresses_(addresses), lowest_code_(lowest_code) {}

  size_t size() const { return addresses_.size(); }
  ElfAddress operator[](size_t index) const { return addresses_[index]; }

  // Calls visit(index) for each address in the range.
  template <typename Visit>
  void for_each_in(ElfRange range, Visit visit) const {
    if (range.start < lowest_code_) {
      return;
    }

    size_t index = std::ranges::lower_bound(addresses_, range.start) - addresses_.begin();
    for (; index < addresses_.size() && addresses_[index] < range.end; ++index) {
      visit(index);
    }
  }

  template <typename Visit>
  void for_each_in(Dwarf_Die& entry, Visit visit) const {
    Dwarf_Addr base = 0;
    ElfRange range;

    for (ptrdiff_t next = 0;
         (next = dwarf_ranges(&entry, next, &base, &range.start.value, &range.end.value)) > 0;) {
      for_each_in(range, visit);
    }
  }

 private:
  std::span<const ElfAddress> addresses_;
  ElfAddress lowest_code_;
};

}  // namespace hotlens
