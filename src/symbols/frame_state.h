// What an x86-64 instruction does to the stack pointer and the frame pointer.
#pragma once

#include <optional>

#include "core/byte_cursor.h"

namespace hotlens {

// Before an instruction. A depth is the distance below the stack pointer at the function's entry.
struct FrameState {
  std::optional<int64_t> stack_depth = 0;
  std::optional<int64_t> frame_depth;  // Of rbp, while it points into this frame.
  std::optional<int64_t> saved_depth;  // Of the slot that holds the caller's rbp.
  bool has_callers_rbp = true;

  friend bool operator==(const FrameState& left, const FrameState& right) = default;
};

struct FrameStep {
  FrameState after;
  uint8_t size = 0;

  bool calls = false;
  bool returns = false;
  bool falls_through = false;
  std::optional<int64_t> jump;  // From the end of the instruction.
};

// Of the first instruction of the code. Empty if it does not decode.
std::optional<FrameStep> step_over(Bytes code, const FrameState& before);

}  // namespace hotlens
