// Names the function that an inlined call refers to.
#pragma once

#include <elfutils/libdw.h>

#include <string>
#include <unordered_map>
#include <vector>

#include "support/hash_map.h"

namespace hotlens {

class EntryNames {
 public:
  explicit EntryNames(std::vector<std::string>& names) : names_(names) {}

  // An index into the names, to which it adds. Zero if DWARF gives no name.
  uint32_t name_of_call(Dwarf_Die& call);

 private:
  std::string function_name(Dwarf_Die function);
  std::string qualified_name(Dwarf_Die declaration, unsigned depth);
  std::string scope_name(Dwarf_Die scope, unsigned depth);
  const std::vector<Dwarf_Die>& children_of(Dwarf_Die parent);

  std::vector<std::string>& names_;

  // Both by the address of an entry's bytes, which is unique across files.
  HashMap<const void*, uint32_t> name_by_function_;
  std::unordered_map<const void*, std::vector<Dwarf_Die>> children_;
};

}  // namespace hotlens
