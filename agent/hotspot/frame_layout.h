// The parts of a frame of generated code that VMStructs does not describe. They are the same in
// every JDK from 8 on.
#pragma once

#include <array>

#include "core/architecture.h"
#include "core/machine_code/aarch64.h"
#include "core/machine_code/x86_64.h"

namespace hotlens::agent {

constexpr bool is_x86 = host_architecture == Architecture::x86_64;
constexpr RegisterRoles host_roles = is_x86 ? x86_64::register_roles : aarch64::register_roles;

// Where one frame is. A frame of compiled code hangs on `sp`, an interpreted one on `fp`.
struct FramePosition {
  uint64_t pc = 0;
  uint64_t sp = 0;
  uint64_t fp = 0;

  // The last of the `caller_sp_registers`, if it is known. The interpreter's entries for Math's
  // functions have no frame, and keep it across their call of a stub.
  uint64_t caller_sp = 0;
};

// Offsets from the frame pointer of an interpreted frame.
namespace interpreter_slot {
constexpr int64_t return_address = 8;
constexpr int64_t caller_fp = 0;
constexpr int64_t caller_sp = -8;

// Zero except during a call to another Java method.
constexpr int64_t sp_at_call = -16;
constexpr int64_t method = -24;

// The bytecode pointer is in one of these, with the pointer to the locals above it. No other of
// them can point into the method's bytecodes.
constexpr std::array<int64_t, 3> bytecode_pointer = {-64, -56, -72};
constexpr uint64_t fixed_bytes = 64;
}  // namespace interpreter_slot

// From the frame pointer of the stub through which the JVM calls Java.
constexpr int64_t call_wrapper_slot = is_x86 ? -48 : -64;

// DWARF numbers of the registers with a fixed use in the interpreter and the stubs.
constexpr unsigned bytecode_pointer_register = is_x86 ? 13 : 22;
constexpr unsigned throwing_pc_register = is_x86 ? 1 : 3;

// An adapter passes its caller's stack pointer in one of these.
constexpr std::array<unsigned, 2> caller_sp_registers = {13, is_x86 ? 13 : 19};

// `Memory` has `std::optional<uint64_t> read(uint64_t address)`. What it cannot read becomes zero.
// A walk calls it for each frame, and would stall on a result that comes back through memory.
template <typename Memory>
[[gnu::always_inline]] inline FramePosition caller_by_size(const Memory& memory, uint64_t sp,
                                                           uint64_t frame_bytes) {
  const uint64_t caller_sp = sp + frame_bytes;
  return {.pc = memory.read(caller_sp - 8).value_or(0) & host_roles.address_mask,
          .sp = caller_sp,
          .fp = memory.read(caller_sp - 16).value_or(0)};
}

template <typename Memory>
FramePosition caller_of_interpreted(const Memory& memory, uint64_t fp) {
  FramePosition caller = caller_by_size(memory, fp, 16);
  caller.sp = memory.read(fp + interpreter_slot::caller_sp).value_or(0);
  return caller;
}

}  // namespace hotlens::agent
