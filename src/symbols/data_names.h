// Names the variables, slots of the global offset table and strings that code refers to.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "symbols/module.h"

namespace hotlens {

struct DataName {
  std::string name;     // Readable. Empty if there is none.
  uint64_t offset = 0;  // From the start of what is named.
};

// `addresses` are sorted. One pass over the symbols serves them all.
std::vector<DataName> name_data(const Module& module, std::span<const ElfAddress> addresses);

// The read-only data from an address on. Empty if it lies anywhere else.
Bytes constants_at(const ElfView& binary, ElfAddress address);

// The C string at an address in read-only data. Empty if the bytes there do not look like one.
std::string_view find_string_literal(const ElfView& binary, ElfAddress address);

}  // namespace hotlens
