// Reads the checksums of source files from the header of a line table (DWARF 5, section 6.2.4),
// which libdw passes over.
#pragma once

#include <array>
#include <vector>

#include "core/byte_cursor.h"

namespace hotlens {

using Md5 = std::array<uint8_t, 16>;

// By file number. Empty if the table that starts at `table` has none, or is damaged.
std::vector<Md5> read_line_header_checksums(Bytes table);

}  // namespace hotlens
