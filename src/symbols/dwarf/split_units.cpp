#include "symbols/dwarf/split_units.h"

#include <dwarf.h>
#include <fmt/core.h>

#include "support/file.h"

namespace hotlens {
namespace {

// libdw checks that the file is of this build.
std::optional<Dwarf_Die> ask_libdw(const Dwarf_Die& skeleton) {
  Dwarf_Die split = {};
  dwarf_cu_info(skeleton.cu, nullptr, nullptr, nullptr, &split, nullptr, nullptr, nullptr);
  return split.addr != nullptr ? std::optional(split) : std::nullopt;
}

}  // namespace

std::string split_file_name(Dwarf_Die& skeleton) {
  Dwarf_Attribute attribute;

  for (const unsigned kind : {DW_AT_dwo_name, DW_AT_GNU_dwo_name}) {
    if (const char* name = dwarf_formstring(dwarf_attr(&skeleton, kind, &attribute))) {
      return name;
    }
  }
  return "";
}

std::optional<Dwarf_Die> SplitUnits::find(Dwarf_Die& skeleton) {
  std::optional<Dwarf_Die> split = ask_libdw(skeleton);

  for (const std::string& folder : folders_) {
    split = split ? split : find_in(folder, SplitNaming::as_compiled, skeleton);
    split = split ? split : find_in(folder, SplitNaming::flat, skeleton);
  }

  const std::string beside(directory_of(image_.file().path()));
  return split ? split : find_in(beside, SplitNaming::confined, skeleton);
}

std::optional<Dwarf_Die> SplitUnits::find_in(const std::string& folder, SplitNaming naming,
                                             Dwarf_Die& skeleton) {
  const std::string name = name_in_folder(split_file_name(skeleton), naming);
  if (name.empty() || name.starts_with('/') || !file_status(fmt::format("{}/{}", folder, name))) {
    return std::nullopt;
  }

  const std::string first_part = name.substr(0, name.find('/', name.starts_with("./") ? 2 : 0));
  const SplitPlace place = {fmt::format("{}/{}", folder, first_part), naming};
  Dwarf* dwarf =
      handles_.try_emplace({folder, naming}, image_, with_lines_, place).first->second.get();

  Dwarf_Die same;
  const bool is_found =
      dwarf != nullptr && dwarf_offdie(dwarf, dwarf_dieoffset(&skeleton), &same) != nullptr;
  return is_found ? ask_libdw(same) : std::nullopt;
}

std::string SplitUnits::explain_missing(Dwarf_Die& skeleton) const {
  const std::string package = image_.file().path() + ".dwp";
  if (file_status(package) && !libdw_reads_packages()) {
    return fmt::format(
        "inlined frames are missing: reading {} needs a build against elfutils 0.191 or later",
        package);
  }

  const std::string name = split_file_name(skeleton);
  return fmt::format(
      "inlined frames are missing: the split DWARF file {} is gone or from another build; put it "
      "back where it was compiled, or pass its folder as --debug-dir DIR",
      name.empty() ? "that it names" : name);
}

}  // namespace hotlens
