// Works out the frame of an x86-64 function that has no unwind table, such as V8's built-in
// functions and much hand-written assembly, by following every path from its entry.
#pragma once

#include <optional>

#include "core/byte_cursor.h"
#include "core/unwind/unwind_rule.h"

namespace hotlens {

// The rule at the instruction that holds `offset`. Empty unless all paths to it agree.
std::optional<UnwindRule> trace_frame(Bytes function, uint64_t offset);

}  // namespace hotlens
