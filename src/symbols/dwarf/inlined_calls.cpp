#include "symbols/dwarf/inlined_calls.h"

#include <dwarf.h>

#include "symbols/dwarf/address_ranges.h"
#include "symbols/dwarf/dwarf_handle.h"
#include "symbols/dwarf/entry_names.h"

namespace hotlens {
namespace {

template <typename Visit>
void for_each_call(Dwarf_Die unit, Visit visit) {
  for (std::vector<Dwarf_Die> parents = {unit}; !parents.empty();) {
    Dwarf_Die entry;
    bool has_entry = dwarf_child(&parents.back(), &entry) == 0;
    parents.pop_back();

    for (; has_entry; has_entry = dwarf_siblingof(&entry, &entry) == 0) {
      if (dwarf_tag(&entry) == DW_TAG_inlined_subroutine) {
        visit(entry);
      }
      if (dwarf_haschildren(&entry) > 0) {
        parents.push_back(entry);
      }
    }
  }
}

// gcc gives some calls an empty first range.
std::optional<ElfAddress> first_address(Dwarf_Die& call, ElfAddress lowest_code) {
  Dwarf_Addr base = 0;
  ElfRange range;

  for (ptrdiff_t next = 0;
       (next = dwarf_ranges(&call, next, &base, &range.start.value, &range.end.value)) > 0;) {
    if (range.start >= lowest_code && range.start < range.end) {
      return range.start;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<ElfAddress> find_inlined_calls(const DwarfImage& image, std::string_view name) {
  const DwarfHandle handle(image, false);
  const ElfAddress lowest_code = lowest_code_address(image.file().view());
  std::vector<std::string> names = {""};
  std::vector<uint32_t> declarations;
  EntryNames entry_names(names, declarations);
  std::vector<ElfAddress> places;

  const auto visit = [&](Dwarf_Die& call) {
    const uint32_t index = entry_names.name_of_call(call);
    if (const auto address =
            names[index] == name ? first_address(call, lowest_code) : std::nullopt) {
      places.push_back(*address);
    }
  };

  Dwarf_CU* unit = nullptr;
  uint8_t type = 0;
  Dwarf_Die entry;
  Dwarf_Die split;
  while (handle.get() != nullptr && !image.lacks_supplement() &&
         dwarf_get_units(handle.get(), unit, &unit, nullptr, &type, &entry, &split) == 0) {
    const Dwarf_Die& root = type == DW_UT_skeleton ? split : entry;
    if (root.addr != nullptr) {
      for_each_call(root, visit);
    }
  }
  return places;
}

}  // namespace hotlens
