// The .dwo files that hold the entries of some code, and the names that they have in a pack.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "symbols/dwarf/dwarf_image.h"

namespace hotlens {

struct SplitFile {
  std::string name;           // As the skeleton has it.
  std::string confined_name;  // Beside its debug file in a pack.
  std::string path;           // Empty if it was not found.
};

// `addresses` are sorted. `folders` are as for SplitUnits.
std::vector<SplitFile> find_split_files(const DwarfImage& image,
                                        std::span<const ElfAddress> addresses,
                                        std::span<const std::string> folders);

}  // namespace hotlens
