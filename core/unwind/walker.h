// Walks a stack from the sampled registers to the thread's entry. Allocates nothing itself.
#pragma once

#include <concepts>

#include "core/unwind/step.h"

namespace hotlens {

// A deeper stack keeps the frames nearest to the leaf. The kernel's largest stack copy holds 8,191.
constexpr unsigned most_frames = 8192;

// The code of the sampled process, and the receiver of the frames.
template <typename Code>
concept WalkedCode = requires(Code& code, CodeAddress address) {
  // Adds a frame and returns its rule. For an address outside code it adds none and returns null.
  { code.enter(address) } -> std::same_as<const UnwindRule*>;

  // The whole row for the frame that was entered last, if a table has one.
  { code.row(address) } -> std::same_as<const FrameRow*>;

  // Drops the frames added so far.
  code.restart();
};

namespace detail {

// On AArch64, a step by frame record loses the stack pointer. A caller that has saved the frame
// pointer has a record of its own, and its rule says how far that lies from its CFA.
inline UnwindRule rule_without_stack_pointer(UnwindRule rule) {
  if (rule.kind != RuleKind::from_stack_pointer) {
    return rule;
  }
  if (rule.frame_pointer_slot == 0 || rule.return_address_slot != rule.frame_pointer_slot + 1) {
    return UnwindRule::stop(StackEnd::no_unwind_table);
  }

  rule.kind = RuleKind::from_frame_pointer;
  rule.cfa_offset = -8 * rule.frame_pointer_slot;
  return rule;
}

template <WalkedCode Code>
StackEnd walk(const RegisterRoles& roles, Registers& registers, const StackMemory& memory,
              Code& code, bool tracks_all_registers) {
  const Stepper stepper(roles, memory);
  bool was_guess = false;

  for (unsigned depth = 0; depth < most_frames; ++depth) {
    const UnwindRule* found = code.enter(registers.program_counter);
    if (found == nullptr) {
      return was_guess ? StackEnd::no_unwind_table : StackEnd::outside_code;
    }

    const bool knows_stack = registers.knows(roles.stack_pointer);
    const UnwindRule rule = knows_stack ? *found : rule_without_stack_pointer(*found);
    const bool wants_row = rule.kind == RuleKind::general ||
                           (tracks_all_registers && knows_stack && rule.kind != RuleKind::stop);

    const FrameRow* row = wants_row ? code.row(registers.program_counter) : nullptr;
    if (row == nullptr && rule.kind == RuleKind::general) {
      return StackEnd::bad_unwind_table;
    }
    if (const StepResult end =
            row ? stepper.step(*row, registers) : stepper.step(rule, registers)) {
      return *end;
    }
    was_guess = rule.kind == RuleKind::frame_record;
  }
  return StackEnd::depth_limit;
}

}  // namespace detail

// Leaves `registers` at the frame where the walk ended, so that a JIT's own walker can go on.
template <WalkedCode Code>
StackEnd advance_walk(const RegisterRoles& roles, Registers& registers, const StackMemory& memory,
                      Code& code) {
  const Registers first = registers;
  const StackEnd end = detail::walk(roles, registers, memory, code, false);
  if (end != StackEnd::bad_unwind_table) {
    return end;
  }

  // A few frames, such as the dynamic linker's resolver, hang on a register that short rules
  // forget.
  code.restart();
  registers = first;
  return detail::walk(roles, registers, memory, code, true);
}

template <WalkedCode Code>
StackEnd walk_stack(const RegisterRoles& roles, Registers registers, const StackMemory& memory,
                    Code& code) {
  return advance_walk(roles, registers, memory, code);
}

}  // namespace hotlens
