// Finds the compilation units that hold a batch of addresses.
#pragma once

#include <map>
#include <vector>

#include "symbols/dwarf/address_ranges.h"

namespace hotlens {

// From the offset of a unit's entry to the indexes of its addresses, in rising order.
using AddressesByUnit = std::map<Dwarf_Off, std::vector<uint32_t>>;

AddressesByUnit find_units(Dwarf* dwarf, const AddressBatch& addresses);

}  // namespace hotlens
