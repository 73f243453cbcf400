// Stands in for the build id of a binary that has none.
#pragma once

#include "core/elf/elf_view.h"

namespace hotlens {

// Of the executable segments and their addresses, so stripping the binary does not change it.
BuildId code_hash(const ElfView& binary);

bool is_code_hash(const BuildId& id);

}  // namespace hotlens
