// Turns the file numbers of one compilation unit into whole paths.
#pragma once

#include <elfutils/libdw.h>

#include <string>
#include <vector>

#include "support/hash_map.h"

namespace hotlens {

class UnitFiles {
 public:
  // For split DWARF, `unit` is the skeleton. New paths are added to `paths`.
  UnitFiles(Dwarf_Die unit, std::vector<std::string>& paths);

  // These return indexes into the paths; zero if the file is not known.
  uint32_t of_number(uint64_t number);
  uint32_t of_call(Dwarf_Die& call);
  uint32_t of_line(Dwarf_Line* line);

 private:
  uint32_t intern(const char* name);

  std::vector<std::string>& paths_;
  Dwarf_Files* files_ = nullptr;
  std::string directory_;
  HashMap<const void*, uint32_t> index_by_name_;
};

}  // namespace hotlens
