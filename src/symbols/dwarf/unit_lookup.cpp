#include "symbols/dwarf/unit_lookup.h"

#include <dwarf.h>

#include <unordered_set>

namespace hotlens {
namespace {

constexpr Dwarf_Off no_unit = 0;

// Returns the units that .debug_aranges lists.
std::unordered_set<Dwarf_Off> use_index(Dwarf* dwarf, const AddressBatch& addresses,
                                        std::vector<Dwarf_Off>& units) {
  std::unordered_set<Dwarf_Off> listed;
  Dwarf_Aranges* index = nullptr;
  size_t count = 0;
  if (dwarf_getaranges(dwarf, &index, &count) != 0) {
    return listed;
  }

  for (size_t position = 0; position < count; ++position) {
    ElfAddress start;
    Dwarf_Word size = 0;
    Dwarf_Off unit = no_unit;
    dwarf_getarangeinfo(dwarf_onearange(index, position), &start.value, &size, &unit);

    // An inline function is described by every unit that uses it. The linker keeps the first.
    listed.insert(unit);
    addresses.for_each_in(ElfRange{start, start + size}, [&](size_t address) {
      units[address] = units[address] == no_unit ? unit : std::min(units[address], unit);
    });
  }
  return listed;
}

// clang writes no .debug_aranges, so a program's index may be absent or cover only some units.
void ask_unlisted_units(Dwarf* dwarf, const AddressBatch& addresses,
                        const std::unordered_set<Dwarf_Off>& listed,
                        std::vector<Dwarf_Off>& units) {
  Dwarf_Off next = 0;
  size_t header_size = 0;

  for (Dwarf_Off offset = 0;
       dwarf_nextcu(dwarf, offset, &next, &header_size, nullptr, nullptr, nullptr) == 0;
       offset = next) {
    const Dwarf_Off unit = offset + header_size;
    Dwarf_Die entry;
    if (listed.contains(unit) || dwarf_offdie(dwarf, unit, &entry) == nullptr) {
      continue;
    }

    addresses.for_each_in(entry, [&](size_t address) {
      units[address] = units[address] == no_unit ? unit : units[address];
    });
  }
}

}  // namespace

AddressesByUnit find_units(Dwarf* dwarf, const AddressBatch& addresses) {
  std::vector<Dwarf_Off> units(addresses.size(), no_unit);

  const auto listed = use_index(dwarf, addresses, units);
  if (std::ranges::find(units, no_unit) != units.end()) {
    ask_unlisted_units(dwarf, addresses, listed, units);
  }

  AddressesByUnit by_unit;
  for (uint32_t address = 0; address < units.size(); ++address) {
    if (units[address] != no_unit) {
      by_unit[units[address]].push_back(address);
    }
  }
  return by_unit;
}

}  // namespace hotlens
