#include "symbols/dwarf/split_units.h"

#include <dwarf.h>
#include <fmt/core.h>

namespace hotlens {
namespace {

std::string name_of_file(Dwarf_Die& skeleton) {
  Dwarf_Attribute attribute;

  for (const unsigned kind : {DW_AT_dwo_name, DW_AT_GNU_dwo_name}) {
    if (const char* name = dwarf_formstring(dwarf_attr(&skeleton, kind, &attribute))) {
      return name;
    }
  }
  return "";
}

// libdw checks that the file is of this build.
std::optional<Dwarf_Die> ask_libdw(const Dwarf_Die& skeleton) {
  Dwarf_Die split = {};
  dwarf_cu_info(skeleton.cu, nullptr, nullptr, nullptr, &split, nullptr, nullptr, nullptr);
  return split.addr != nullptr ? std::optional(split) : std::nullopt;
}

}  // namespace

std::optional<Dwarf_Die> SplitUnits::find(Dwarf_Die& skeleton) {
  std::optional<Dwarf_Die> split = ask_libdw(skeleton);
  const std::string name = name_of_file(skeleton);

  for (const std::string& folder : folders_) {
    if (split || name.empty() || !file_status(fmt::format("{}/{}", folder, name))) {
      continue;
    }

    const std::string neighbour = fmt::format(
        "{}/{}", folder, name.substr(0, name.find('/', name.starts_with("./") ? 2 : 0)));
    Dwarf* dwarf = handles_.try_emplace(folder, image_, with_lines_, neighbour).first->second.get();

    Dwarf_Die same;
    if (dwarf != nullptr && dwarf_offdie(dwarf, dwarf_dieoffset(&skeleton), &same) != nullptr) {
      split = ask_libdw(same);
    }
  }
  return split;
}

std::string SplitUnits::explain_missing(Dwarf_Die& skeleton) const {
  const std::string package = image_.file().path() + ".dwp";
  if (file_status(package) && !libdw_reads_packages()) {
    return fmt::format(
        "inlined frames are missing: reading {} needs a build against elfutils 0.191 or later",
        package);
  }

  const std::string name = name_of_file(skeleton);
  return fmt::format(
      "inlined frames are missing: the split DWARF file {} is gone or from another build; put it "
      "back where it was compiled{}",
      name.empty() ? "that it names" : name,
      name.starts_with('/') ? "" : ", beside the binary, or under a --debug-dir");
}

}  // namespace hotlens
