// The relocations that the dynamic linker applies to a 64-bit binary.
#pragma once

#include <elf.h>

#include "core/elf/elf_view.h"

namespace hotlens {

// Calls visit(symbol_table, relocation).
template <typename Visit>
void for_each_dynamic_relocation(const ElfView& file, Visit visit) {
  for (const ElfSection& section : file.sections()) {
    if (section.type != SHT_RELA || (section.flags & SHF_ALLOC) == 0 ||
        section.link >= file.sections().size()) {
      continue;
    }
    for (ByteCursor cursor(section.bytes); cursor.remaining() >= sizeof(Elf64_Rela);) {
      visit(file.sections()[section.link], cursor.read<Elf64_Rela>());
    }
  }
}

// Whether its addend is an address in the binary itself.
inline bool is_relative(const Elf64_Rela& relocation) {
  const uint64_t type = ELF64_R_TYPE(relocation.r_info);
  return type == R_X86_64_RELATIVE || type == R_AARCH64_RELATIVE;
}

}  // namespace hotlens
