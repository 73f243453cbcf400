// Answers the unwinder's questions about a place in a module.
#pragma once

#include <optional>

#include "core/unwind/frame_row.h"
#include "symbols/module.h"

namespace hotlens {

UnwindRule find_unwind_rule(const Module& module, const Location& location);
std::optional<FrameRow> find_frame_row(const Module& module, const Location& location);

enum class FunctionRole : uint8_t {
  ordinary,
  main,
  thread_start,  // Only start-up code calls it, so a stack that reaches it lacks nothing.
  stack_switch,  // Its caller may be on another stack.
};

FunctionRole find_function_role(const Module& module, const Location& location);

}  // namespace hotlens
