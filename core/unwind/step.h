// One step of a walk: turns the registers of a frame into those of its caller.
#pragma once

#include <optional>

#include "core/unwind/frame_row.h"
#include "core/unwind/unwind_rule.h"

namespace hotlens {

// Empty if the step was taken, else why the walk ends.
using StepResult = std::optional<StackEnd>;

class Stepper {
 public:
  Stepper(const RegisterRoles& roles, const StackMemory& memory) : roles_(roles), memory_(memory) {}

  // Restores the stack pointer, the frame pointer and the program counter, and forgets the rest.
  StepResult step(const UnwindRule& rule, Registers& registers) const {
    if (rule.kind == RuleKind::from_stack_pointer) {
      return step_from(roles_.stack_pointer, rule, registers);
    }
    if (rule.kind == RuleKind::from_frame_pointer) {
      return step_from(roles_.frame_pointer, rule, registers);
    }
    return step_without_table(rule, registers);
  }

  // Restores every register that the row describes.
  StepResult step(const FrameRow& row, Registers& registers) const;

 private:
  StepResult step_from(unsigned base, const UnwindRule& rule, Registers& registers) const {
    const uint64_t cfa = registers[base] + rule.cfa_offset;
    if (!registers.knows(base) || !rises_to(cfa, registers)) {
      return StackEnd::bad_unwind_table;
    }

    const uint64_t return_slot = cfa + 8 * rule.return_address_slot;
    const auto return_address = rule.return_address_slot != 0
                                    ? memory_.read(return_slot)
                                    : registers.get(roles_.return_address);
    if (!return_address) {
      return rule.return_address_slot != 0 ? why_unreadable(return_slot)
                                           : StackEnd::bad_unwind_table;
    }

    if (rule.frame_pointer_slot != 0) {
      restore_from(cfa + 8 * rule.frame_pointer_slot, roles_.frame_pointer, registers);
    }
    registers.forget_all_but(roles_.frame_pointer);
    registers.set(roles_.stack_pointer, cfa);
    registers.program_counter = {{*return_address & roles_.address_mask},
                                 AddressRole::return_address};
    return std::nullopt;
  }

  // Only a function that has made no call can share its stack pointer with its caller.
  bool rises_to(uint64_t cfa, const Registers& registers) const {
    const uint64_t stack_pointer = registers[roles_.stack_pointer];
    return cfa > stack_pointer || !registers.knows(roles_.stack_pointer) ||
           (cfa == stack_pointer && registers.program_counter.role == AddressRole::instruction);
  }

  void restore_from(uint64_t address, unsigned number, Registers& registers) const {
    // Tables do not mark the pops of an epilogue. A slot below the stack pointer has been popped.
    if (address < registers[roles_.stack_pointer]) {
      return;
    }

    if (const auto value = memory_.read(address)) {
      registers.set(number, *value);
    } else {
      registers.forget(number);
    }
  }

  StepResult step_without_table(const UnwindRule& rule, Registers& registers) const;
  StepResult step_by_frame_record(Registers& registers) const;
  StepResult step_through_signal_context(Registers& registers) const;
  StackEnd why_unreadable(uint64_t address) const;

  RegisterRoles roles_;
  StackMemory memory_;
};

}  // namespace hotlens
