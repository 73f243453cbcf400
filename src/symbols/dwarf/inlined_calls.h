// Finds every place where a function was inlined.
#pragma once

#include <string_view>
#include <vector>

#include "symbols/dwarf/dwarf_image.h"

namespace hotlens {

// An address in each place. `name` is as read_source_scopes() gives it. Reads all compilation
// units.
std::vector<ElfAddress> find_inlined_calls(const DwarfImage& image, std::string_view name);

}  // namespace hotlens
