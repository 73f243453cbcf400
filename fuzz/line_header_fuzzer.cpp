// The header of a DWARF line table.
#include "symbols/dwarf/line_header.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  hotlens::read_line_header_checksums({data, size});
  return 0;
}
