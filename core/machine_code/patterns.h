// What hotlens recognises in machine code without a disassembler. Each architecture has a file
// with the same functions.
#pragma once

#include <cstdint>

#include "core/addresses.h"
#include "core/byte_cursor.h"

namespace hotlens {

struct PltStub {
  ElfRange range;
  ElfAddress slot;  // The entry of the global offset table that it jumps through.
};

// An instruction of a function that has no unwind table.
struct CodePosition {
  Bytes code;           // From the function's start if that is known, else from shortly before.
  uint64_t offset = 0;  // Of the instruction in `code`.
  bool starts_at_function = false;
  AddressRole role = AddressRole::instruction;
};

}  // namespace hotlens
