// Finds the checksums that the compiler took of its source files. clang and rustc write them with
// DWARF 5; gcc does not.
#pragma once

#include <map>
#include <span>
#include <string>

#include "symbols/dwarf/dwarf_image.h"
#include "symbols/dwarf/line_header.h"

namespace hotlens {

// By the paths that read_source_scopes() gives, for the units that hold the sorted addresses.
std::map<std::string, Md5> read_source_checksums(const DwarfImage& image,
                                                 std::span<const ElfAddress> addresses);

}  // namespace hotlens
