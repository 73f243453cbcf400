#include "symbols/dwarf/source_checksums.h"

#include <dwarf.h>

#include "symbols/dwarf/dwarf_handle.h"
#include "symbols/dwarf/unit_files.h"
#include "symbols/dwarf/unit_lookup.h"

namespace hotlens {

std::map<std::string, Md5> read_source_checksums(const DwarfImage& image,
                                                 std::span<const ElfAddress> addresses) {
  const ElfView& file = image.file().view();
  const ElfSection* section = file.find_section(".debug_line");
  const DwarfHandle handle(image, true);
  if (section == nullptr || handle.get() == nullptr) {
    return {};
  }

  const Bytes tables = image.section(section - file.sections().data());
  std::map<std::string, Md5> by_path;

  for (const auto& [offset, indexes] :
       find_units(handle.get(), {addresses, lowest_code_address(file)})) {
    Dwarf_Die unit;
    Dwarf_Attribute attribute;
    Dwarf_Word table = 0;
    if (dwarf_offdie(handle.get(), offset, &unit) == nullptr ||
        dwarf_formudata(dwarf_attr(&unit, DW_AT_stmt_list, &attribute), &table) != 0) {
      continue;
    }

    const std::vector<Md5> checksums = read_line_header_checksums(slice_from(tables, table));
    if (checksums.empty()) {
      continue;
    }

    // An assembler writes zeros for a file whose checksum it was not told.
    std::vector<std::string> paths = {""};
    UnitFiles files(unit, paths);
    for (size_t number = 0; number < checksums.size(); ++number) {
      if (const uint32_t index = checksums[number] != Md5() ? files.of_number(number) : 0) {
        by_path.emplace(paths[index], checksums[number]);
      }
    }
  }
  return by_path;
}

}  // namespace hotlens
