// Reads inlined calls, files and lines from the tables of a Go program, as they are otherwise read
// from DWARF.
#pragma once

#include "symbols/dwarf/source_scopes.h"
#include "symbols/go/program.h"

namespace hotlens::go {

// `addresses` are sorted.
SourceScopes read_source_scopes(const Program& program, std::span<const ElfAddress> addresses,
                                bool with_lines);

// An address in each place where the function was inlined.
std::vector<ElfAddress> find_inlined_calls(const Program& program, std::string_view name);

}  // namespace hotlens::go
