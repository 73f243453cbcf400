// How to get from one frame to its caller, in a few bytes. Nearly all code needs no more.
#pragma once

#include <cstdint>

#include "core/unwind/registers.h"
#include "core/unwind/stack_end.h"

namespace hotlens {

enum class RuleKind : uint8_t {
  stop,                // The walk ends here, for the reason in `end`.
  from_stack_pointer,  // The canonical frame address (CFA) is the register plus `cfa_offset`.
  from_frame_pointer,
  frame_record,    // No table: the frame pointer is taken to point at {caller's, return address}.
  after_clone,     // As from_stack_pointer in the parent; the entry of the thread in the child.
  signal_context,  // AArch64's signal frame, which no table describes.
  general,         // Needs the whole FrameRow.
};

struct UnwindRule {
  RuleKind kind = RuleKind::stop;
  StackEnd end = StackEnd::complete;

  // Where the caller's values are saved, in words from the CFA. Zero: still in their registers.
  int16_t frame_pointer_slot = 0;
  int16_t return_address_slot = 0;

  // The frame pointer also leads to the caller, although the rule does not use it.
  bool keeps_frame_record = false;

  int32_t cfa_offset = 0;

  static constexpr UnwindRule stop(StackEnd end) { return {.end = end}; }

  static constexpr UnwindRule frame_record() {
    return {.kind = RuleKind::frame_record,
            .frame_pointer_slot = -2,
            .return_address_slot = -1,
            .cfa_offset = 16};
  }

  friend bool operator==(const UnwindRule& left, const UnwindRule& right) = default;
};

}  // namespace hotlens
