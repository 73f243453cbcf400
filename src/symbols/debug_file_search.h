// Finds the separate debug file of a build, and the file that dwz moved its shared parts to.
#pragma once

#include "model/code.h"
#include "symbols/file_search.h"

namespace hotlens {

// `binary` may be null. The search goes on until a match has DWARF; failing that, it gives a match
// that has a symbol table.
FoundFile find_debug_file(const Code& code, const ElfFilePointer& binary,
                          const SearchContext& context);

// For a file with a .gnu_debugaltlink or .debug_sup section.
FoundFile find_supplementary_file(const ElfFile& debug_file, const SearchContext& context);

}  // namespace hotlens
