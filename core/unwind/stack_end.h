// Why the walk of a stack ended.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace hotlens {

// Recordings store these numbers: add new ones at the end.
enum class StackEnd : uint8_t {
  complete,                  // At the thread's entry.
  stack_copy_too_small,      // The caller's frame lies beyond the bytes that were copied.
  stack_not_captured,        // The kernel gave no registers, or could not read the stack.
  binary_missing,            // The build that ran was not found, so neither was its unwind table.
  no_unwind_table,           // The code has neither a table nor a frame pointer.
  bad_unwind_table,          // The table is damaged, or does not fit the registers.
  outside_code,              // An address lies in no executable mapping.
  no_frame_pointer,          // A recorded chain passes code without a frame pointer.
  chain_ended,               // A recorded chain stops short of the entry for no visible reason.
  depth_limit,               // The kernel's, the CPU's or hotlens's own.
  no_call_graph,             // The recording holds only the sampled address.
  unsupported_architecture,  // Neither x86-64 nor AArch64.
  bad_java_frame,            // A frame of the JVM's generated code has no plausible caller.
  deoptimization,            // The JVM was replacing a compiled frame by interpreted ones.
  continuation,              // The rest of a virtual thread's stack could not be read in the heap.
  memory_fault,              // The walk followed a pointer to unmapped memory.
  no_stack_at_switch,        // A wait of which the recording has only the times.
};

constexpr size_t stack_end_count = static_cast<size_t>(StackEnd::no_stack_at_switch) + 1;

// The words in `[incomplete: REASON]`.
constexpr std::string_view describe(StackEnd end) {
  constexpr std::string_view reasons[stack_end_count] = {
      "complete",
      "stack copy too small",
      "stack not captured",
      "binary missing",
      "no unwind table",
      "bad unwind table",
      "address outside code",
      "no frame pointer",
      "call chain ended",
      "depth limit",
      "no call graph",
      "unsupported architecture",
      "bad Java frame",
      "deoptimization",
      "continuation",
      "memory fault",
      "no stack at the switch",
  };
  return reasons[static_cast<size_t>(end)];
}

}  // namespace hotlens
