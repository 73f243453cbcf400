// Names the function that an entry stands for.
#pragma once

#include <elfutils/libdw.h>

#include <string>
#include <unordered_map>
#include <vector>

#include "support/hash_map.h"

namespace hotlens {

class EntryNames {
 public:
  // `declarations` grows with `names`, as in SourceScopes.
  EntryNames(std::vector<std::string>& names, std::vector<uint32_t>& declarations)
      : names_(names), declarations_(declarations) {}

  // An index into the names, to which it adds. Zero if DWARF gives no name.
  uint32_t name_of_call(Dwarf_Die& call);
  uint32_t name_of_function(Dwarf_Die function);

 private:
  std::string function_name(Dwarf_Die function);
  std::string qualified_name(Dwarf_Die declaration, unsigned depth);
  std::string scope_name(Dwarf_Die scope, unsigned depth);
  const std::vector<Dwarf_Die>& children_of(Dwarf_Die parent);

  std::vector<std::string>& names_;
  std::vector<uint32_t>& declarations_;

  // Both by the address of an entry's bytes, which is unique across files.
  HashMap<const void*, uint32_t> name_by_function_;
  std::unordered_map<const void*, std::vector<Dwarf_Die>> children_;
};

}  // namespace hotlens
