#include "symbols/dwarf/split_files.h"

#include <dwarf.h>

#include <filesystem>

#include "symbols/dwarf/split_units.h"
#include "symbols/dwarf/unit_lookup.h"

namespace hotlens {
namespace {

namespace fs = std::filesystem;

// In the order in which libdw and then SplitUnits look.
std::string locate(const DwarfImage& image, Dwarf_Die& skeleton,
                   std::span<const std::string> folders) {
  Dwarf_Attribute attribute;
  const char* compiled_in = dwarf_formstring(dwarf_attr(&skeleton, DW_AT_comp_dir, &attribute));

  std::error_code ignored;
  const fs::path beside = fs::canonical(image.file().path(), ignored).parent_path();
  const std::string name = split_file_name(skeleton);
  std::vector<fs::path> paths = {beside / name,
                                 beside / (compiled_in != nullptr ? compiled_in : "") / name};
  for (const std::string& folder : folders) {
    paths.push_back(fs::path(folder) / name);
    paths.push_back(fs::path(folder) / file_name_of(name));
  }

  for (const fs::path& path : paths) {
    const auto file = File::open_regular(path);
    const ElfFilePointer elf = file ? ElfFile::map(*file) : nullptr;

    // A binary from somebody else may name any file.
    if (elf && elf->view().find_section(".debug_info.dwo") != nullptr) {
      return path;
    }
  }
  return "";
}

}  // namespace

std::vector<SplitFile> find_split_files(const DwarfImage& image,
                                        std::span<const ElfAddress> addresses,
                                        std::span<const std::string> folders) {
  const DwarfHandle handle(image, false);
  if (handle.get() == nullptr) {
    return {};
  }

  std::vector<SplitFile> files;
  for (const auto& [offset, indexes] :
       find_units(handle.get(), {addresses, lowest_code_address(image.file().view())})) {
    Dwarf_Die unit;
    if (dwarf_offdie(handle.get(), offset, &unit) != nullptr && !split_file_name(unit).empty()) {
      const std::string name(split_file_name(unit));
      files.push_back(
          {name, name_in_folder(name, SplitNaming::confined), locate(image, unit, folders)});
    }
  }
  return files;
}

}  // namespace hotlens
