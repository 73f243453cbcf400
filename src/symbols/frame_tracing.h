// Works out the frame of x86-64 code that has no unwind table, from its instructions.
#pragma once

#include <optional>

#include "core/byte_cursor.h"
#include "core/unwind/unwind_rule.h"

namespace hotlens {

// Follows every path from a function's entry, as for V8's built-in functions and much hand-written
// assembly. The rule is that at the instruction which holds `offset`, if all paths to it agree.
std::optional<UnwindRule> trace_frame(Bytes function, uint64_t offset);

// For generated code, whose entry is not known. There is a rule if the next instructions show that
// the frame pointer is the caller's: they build a frame, or return without taking one down.
std::optional<UnwindRule> look_ahead_for_frame(Bytes code);

}  // namespace hotlens
