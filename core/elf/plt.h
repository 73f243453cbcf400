// Names the stubs of the procedure linkage table.
#pragma once

#include <string>
#include <vector>

#include "core/elf/elf_view.h"

namespace hotlens {

struct PltEntry {
  std::string name;  // `target@plt`
  ElfRange range;
};

bool is_plt_section(const ElfSection& section);

// Linkers lay these tables out in many ways, so each stub is decoded to find the slot of the global
// offset table that it jumps through. The relocation of that slot gives the name.
std::vector<PltEntry> read_plt_entries(const ElfView& file);

}  // namespace hotlens
