// Finds the unit that a skeleton stands for, in its .dwo file.
#pragma once

#include <elfutils/libdw.h>

#include <map>
#include <optional>
#include <span>

#include "symbols/dwarf/dwarf_handle.h"

namespace hotlens {

// Empty for a unit that is no skeleton.
std::string split_file_name(Dwarf_Die& skeleton);

class SplitUnits {
 public:
  // `folders` are tried after the places where libdw looks by itself.
  SplitUnits(const DwarfImage& image, bool with_lines, std::span<const std::string> folders)
      : image_(image), with_lines_(with_lines), folders_(folders) {}

  // The entry lives as long as this and the skeleton's handle.
  std::optional<Dwarf_Die> find(Dwarf_Die& skeleton);

  std::string explain_missing(Dwarf_Die& skeleton) const;

 private:
  std::optional<Dwarf_Die> find_in(const std::string& folder, SplitNaming naming,
                                   Dwarf_Die& skeleton);

  const DwarfImage& image_;
  bool with_lines_;
  std::span<const std::string> folders_;
  std::map<std::pair<std::string, SplitNaming>, DwarfHandle> handles_;
};

}  // namespace hotlens
