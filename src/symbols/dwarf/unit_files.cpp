#include "symbols/dwarf/unit_files.h"

#include <dwarf.h>

#include <filesystem>

namespace hotlens {

UnitFiles::UnitFiles(Dwarf_Die unit, std::vector<std::string>& paths) : paths_(paths) {
  dwarf_getsrcfiles(&unit, &files_, nullptr);

  Dwarf_Attribute attribute;
  const char* directory = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
  directory_ = directory != nullptr ? directory : "";
}

uint32_t UnitFiles::of_number(uint64_t number) {
  return intern(dwarf_filesrc(files_, number, nullptr, nullptr));
}

uint32_t UnitFiles::of_call(Dwarf_Die& call) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  if (dwarf_formudata(dwarf_attr(&call, DW_AT_call_file, &attribute), &number) != 0) {
    return 0;
  }
  return of_number(number);
}

uint32_t UnitFiles::of_line(Dwarf_Line* line) {
  return intern(dwarf_linesrc(line, nullptr, nullptr));
}

uint32_t UnitFiles::intern(const char* name) {
  // libdw's name for file zero before DWARF 5, which means none.
  if (name == nullptr || std::string_view(name) == "???") {
    return 0;
  }

  const auto [found, is_new] = index_by_name_.try_emplace(name, paths_.size());
  if (is_new) {
    // libdw has put the directory before the files that lie directly in it, which shows when the
    // directory is itself relative.
    const bool is_whole = std::string_view(name).starts_with(directory_ + "/");
    const std::filesystem::path path = is_whole ? name : std::filesystem::path(directory_) / name;
    paths_.push_back(path.lexically_normal());
  }
  return found->second;
}

}  // namespace hotlens
