#include "core/unwind/step.h"

#include "core/machine_code/aarch64.h"
#include "core/unwind/expression.h"

namespace hotlens {
namespace {

using Kind = RegisterRule::Kind;

// A guessed frame pointer further than this above the copy is a register put to other use.
constexpr uint64_t largest_plausible_frame = 1 << 20;

// Offsets in AArch64's struct rt_sigframe: a siginfo, then the head of a ucontext, then the fault
// address, x0 to x30, sp and pc.
constexpr uint64_t signal_registers_offset = 128 + 176 + 8;
constexpr uint64_t signal_pc_offset = signal_registers_offset + 8 * register_count;

Evaluation read_word(const StackMemory& memory, const Evaluation& address) {
  if (!address.value) {
    return address;
  }

  const auto word = memory.read(*address.value);
  return {word, word ? std::nullopt : address.value};
}

Evaluation compute_cfa(const FrameRow& row, const Registers& registers, const StackMemory& memory) {
  const RegisterRule& rule = row.rules.cfa;
  if (rule.kind == Kind::value_expression) {
    return evaluate_expression(row.expression(rule), registers, memory, std::nullopt);
  }

  const auto base = registers.get(row.rules.cfa_register);
  return rule.kind == Kind::value_offset && base ? Evaluation{*base + rule.operand} : Evaluation{};
}

// The caller's value of one register.
Evaluation recover(const FrameRow& row, unsigned number, uint64_t cfa, const Registers& registers,
                   const StackMemory& memory) {
  const RegisterRule& rule = row.rules.registers[number];

  switch (rule.kind) {
    case Kind::same_value:
      return {registers.get(number)};
    case Kind::in_register:
      return {registers.get(rule.operand)};
    case Kind::value_offset:
      return {cfa + rule.operand};
    case Kind::at_offset:
      return read_word(memory, {cfa + rule.operand});
    case Kind::value_expression:
      return evaluate_expression(row.expression(rule), registers, memory, cfa);
    case Kind::at_expression:
      return read_word(memory, evaluate_expression(row.expression(rule), registers, memory, cfa));
    case Kind::undefined:
      break;
  }
  return {};
}

}  // namespace

StackEnd Stepper::why_unreadable(uint64_t address) const {
  const bool is_beyond_copy = address >= memory_.start && memory_.is_cut;
  return is_beyond_copy ? StackEnd::stack_copy_too_small : StackEnd::stack_not_captured;
}

StepResult Stepper::step(const FrameRow& row, Registers& registers) const {
  const auto why_failed = [this](const Evaluation& evaluation) {
    return evaluation.unreadable_address ? why_unreadable(*evaluation.unreadable_address)
                                         : StackEnd::bad_unwind_table;
  };

  // The tables of an x86 PLT, and of the lock stubs of old glibcs, read the program counter through
  // the return address's column.
  Registers callee = registers;
  if (roles_.return_address != aarch64::register_roles.return_address &&
      row.rules.registers[roles_.return_address].kind != Kind::same_value) {
    callee.set(roles_.return_address, registers.program_counter.address.value);
  }

  const Evaluation cfa = compute_cfa(row, callee, memory_);
  if (!cfa.value) {
    return why_failed(cfa);
  }

  const Evaluation return_address =
      recover(row, row.return_address_register, *cfa.value, callee, memory_);
  if (!return_address.value) {
    return why_failed(return_address);
  }

  // A signal handler may run on another stack, and longjmp's table names the stack it goes to.
  const bool names_stack = row.rules.registers[roles_.stack_pointer].kind != Kind::same_value;
  if (!row.is_signal_frame && !names_stack && !rises_to(*cfa.value, registers)) {
    return StackEnd::bad_unwind_table;
  }

  for (unsigned number = 0; number < register_count; ++number) {
    const Evaluation saved = recover(row, number, *cfa.value, callee, memory_);
    const bool was_popped = saved.unreadable_address && *saved.unreadable_address < memory_.start;

    if (saved.value) {
      registers.set(number, *saved.value);
    } else if (!was_popped) {
      registers.forget(number);
    }
  }

  if (!names_stack) {
    registers.set(roles_.stack_pointer, *cfa.value);
  }
  if (row.return_address_register == roles_.return_address) {
    registers.forget(roles_.return_address);
  }

  const AddressRole role =
      row.is_signal_frame ? AddressRole::instruction : AddressRole::return_address;
  registers.program_counter = {{*return_address.value & roles_.address_mask}, role};
  return std::nullopt;
}

StepResult Stepper::step_without_table(const UnwindRule& rule, Registers& registers) const {
  switch (rule.kind) {
    case RuleKind::frame_record:
      return step_by_frame_record(registers);
    case RuleKind::signal_context:
      return step_through_signal_context(registers);
    case RuleKind::after_clone:
      if (registers.get(roles_.system_call_result) == uint64_t{0}) {
        return StackEnd::complete;
      }
      return step_from(roles_.stack_pointer, rule, registers);
    default:
      return rule.end;
  }
}

StepResult Stepper::step_by_frame_record(Registers& registers) const {
  const uint64_t record = registers[roles_.frame_pointer];
  const uint64_t stack_pointer = registers[roles_.stack_pointer];
  const uint64_t limit = memory_.bytes.size() + (memory_.is_cut ? largest_plausible_frame : 0);

  if (!registers.knows(roles_.frame_pointer) || record % 8 != 0 || record < stack_pointer ||
      record - memory_.start >= limit) {
    return memory_.bytes.empty() ? StackEnd::stack_not_captured : StackEnd::no_unwind_table;
  }

  const StepResult result = step_from(roles_.frame_pointer, UnwindRule::frame_record(), registers);

  // On AArch64 the record lies anywhere in the frame, so it says only that the caller's stack
  // pointer is higher. The walker finds the caller's own record through the frame pointer.
  if (roles_.stack_pointer == aarch64::register_roles.stack_pointer) {
    registers.forget(roles_.stack_pointer);
  }
  return result;
}

StepResult Stepper::step_through_signal_context(Registers& registers) const {
  if (!registers.knows(roles_.stack_pointer)) {
    return StackEnd::no_unwind_table;
  }

  const uint64_t frame = registers[roles_.stack_pointer];
  const auto interrupted = memory_.read(frame + signal_pc_offset);
  if (!interrupted) {
    return why_unreadable(frame + signal_pc_offset);
  }

  for (unsigned number = 0; number < register_count; ++number) {
    registers.set(number, memory_.read(frame + signal_registers_offset + 8 * number).value_or(0));
  }
  registers.program_counter = {{*interrupted}, AddressRole::instruction};
  return std::nullopt;
}

}  // namespace hotlens
