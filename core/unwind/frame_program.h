// Runs call-frame instructions (DWARF 5, section 6.4.2) up to an address.
#pragma once

#include <optional>

#include "core/unwind/frame_entries.h"
#include "core/unwind/frame_row.h"

namespace hotlens {

// Empty if the instructions are damaged or unknown. Allocates nothing.
std::optional<FrameRow> compute_row(const FrameSection& section, const FrameEntry& entry,
                                    ElfAddress address);

}  // namespace hotlens
