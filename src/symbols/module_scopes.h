// The inlined calls, files and lines of a module: from its DWARF, or else from Go's tables.
#pragma once

#include "symbols/dwarf/source_scopes.h"
#include "symbols/module.h"

namespace hotlens {

bool has_source_scopes(const Module& module);

// `addresses` are sorted. Empty if the module has none.
SourceScopes read_source_scopes(const Module& module, std::span<const ElfAddress> addresses,
                                bool with_lines);

// An address in each place where the function that the scopes name so was inlined.
std::vector<ElfAddress> find_inlined_calls(const Module& module, std::string_view name);

}  // namespace hotlens
