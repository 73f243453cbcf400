#include "agent/hotspot/caller_search.h"

namespace hotlens::agent {
namespace {

// Unrolled intrinsics, such as SHA-512, have thousands of instructions between two branches.
constexpr unsigned longest_path_in_stub = 16384;
constexpr unsigned longest_path = 1024;

// Compiled code moves the stack pointer only briefly: around a call to a barrier, or in a few
// intrinsics. When it has been steady for this long, the frame has its stated size.
constexpr unsigned branches_until_steady = 4;
constexpr unsigned instructions_until_steady = 128;

constexpr uint64_t most_argument_bytes = 8 * 258;

Word sp_of(const Machine& machine) {
  return machine.get(host_roles.stack_pointer);
}

Word fp_of(const Machine& machine) {
  return machine.get(host_roles.frame_pointer);
}

FramePosition position(Word pc, Word sp, const Machine& machine) {
  return {pc.value_or(0) & host_roles.address_mask, sp.value_or(0), fp_of(machine).value_or(0),
          machine.get(caller_sp_registers.back()).value_or(0)};
}

// Where the code that is jumped to will return.
FramePosition after_tail_call(const Machine& machine) {
  return is_x86 ? position(machine.read(sp_of(machine)), plus(sp_of(machine), 8), machine)
                : position(machine.get(host_roles.return_address), sp_of(machine), machine);
}

bool follows_call_instruction(uint64_t pc) {
  if (!is_x86) {
    const auto bits = peek<uint32_t>(pc - 4);
    return (bits & 0xfc000000) == 0x94000000 || (bits & 0xfffffc1f) == 0xd63f0000;
  }

  // Indirect calls have the opcode 0xff, extension 2, and up to five more bytes.
  const auto is_indirect = [pc](unsigned size) {
    return (peek<uint16_t>(pc - size) & 0x38ff) == 0x10ff;
  };
  return peek<uint8_t>(pc - 5) == 0xe8 ||
         std::ranges::any_of(std::array{2, 3, 4, 6, 7}, is_indirect);
}

}  // namespace

bool CallerSearch::is_whole_frame(const CodeBlob& blob, const FramePosition& frame) const {
  return frame.sp % 16 == 0 &&
         code_.contains(caller_by_size(stack_, frame.sp, blob.frame_bytes()).pc);
}

bool CallerSearch::is_plausible_in_blob(const CodeBlob& blob, const FramePosition& caller) const {
  if (!blob.is_nmethod()) {
    return follows_call_instruction(caller.pc) || caller.pc == layout_.continuation.barrier.read();
  }

  const Nmethod nmethod(layout_, blob.address());
  if (!nmethod.has_call_before(caller.pc) && !nmethod.is_deopt_handler(caller.pc)) {
    return follows_call_instruction(caller.pc);
  }
  return is_whole_frame(blob, caller);
}

bool CallerSearch::is_plausible(const FramePosition& caller) const {
  if (code_.is_in_interpreter(caller.pc)) {
    return true;
  }
  if (const auto blob = code_.find(caller.pc)) {
    return stack_.read(caller.sp) && is_plausible_in_blob(*blob, caller);
  }
  return stack_.read(caller.sp) && native_.knows({caller.pc}) &&
         follows_call_instruction(caller.pc);
}

std::optional<FramePosition> CallerSearch::checked(const FramePosition& caller) const {
  return is_plausible(caller) ? std::optional(caller) : std::nullopt;
}

std::optional<FramePosition> CallerSearch::after_exit(Arrival arrival, const Lookahead& lookahead,
                                                      bool is_adapter) const {
  const Machine& machine = lookahead.machine();
  if (arrival != Arrival::jumped_out) {
    return arrival == Arrival::returned
               ? checked(position(lookahead.target(), sp_of(machine), machine))
               : std::nullopt;
  }

  // On the way from compiled code into the interpreter, the stack has grown by the arguments.
  const FramePosition tail_call = after_tail_call(machine);
  const Word target = lookahead.target();

  if (is_adapter && (!target || code_.is_in_interpreter(*target)) &&
      !code_.is_in_interpreter(tail_call.pc)) {
    for (const unsigned number : caller_sp_registers) {
      const FramePosition caller = position(tail_call.pc, machine.get(number), machine);
      if (caller.sp - tail_call.sp <= most_argument_bytes && is_plausible(caller)) {
        return caller;
      }
    }
  }

  // On the way to an exception handler, the return address has been popped into a register. The
  // top of the stack is then no return address, however much it may look like one.
  const Word sp = sp_of(machine);
  const Word popped = machine.read(plus(sp, -8));
  const Word throwing_pc = machine.get(throwing_pc_register);
  const auto thrown = checked(position(throwing_pc, sp, machine));

  if (!(thrown && popped == throwing_pc) && is_plausible(tail_call)) {
    return tail_call;
  }
  return thrown ? thrown : checked(position(popped, sp, machine));
}

// Every other interpreted frame on the stack is in a call, so the frame pointer cannot be stale.
bool CallerSearch::has_running_frame(const Machine& machine) const {
  const Word fp = fp_of(machine);
  const Word sp = sp_of(machine);
  if (!fp || !sp || *fp < *sp + interpreter_slot::fixed_bytes) {
    return false;
  }

  // AArch64 points to a new frame before it has filled it, when its slots still hold old values.
  const uint64_t sp_at_call = *fp + interpreter_slot::sp_at_call;
  if (fp != registers_.get(host_roles.frame_pointer) && !machine.has_written(sp_at_call)) {
    return false;
  }

  const FramePosition caller = caller_of_interpreted(machine, *fp);
  if (machine.read(sp_at_call) != uint64_t{0} || !code_.contains(caller.pc)) {
    return false;
  }

  // On AArch64 the frame may begin above the stack pointer of an interpreted caller.
  return code_.is_in_interpreter(caller.pc) || stack_.read(caller.sp);
}

std::optional<CallerSearch::InInterpreter> CallerSearch::from_interpreter() const {
  Lookahead lookahead(host_architecture, code_.interpreter(), registers_, stack_);
  const Machine& machine = lookahead.machine();
  const auto run = [&] {
    return lookahead.run(longest_path, [&] { return has_running_frame(machine); });
  };

  // The interpreter returns by a jump. Its other jumps to a known address throw an exception.
  const auto jumped_to = [&] { return position(lookahead.target(), sp_of(machine), machine); };
  Arrival arrival = run();
  while (arrival == Arrival::jumped_out && lookahead.target() && !is_plausible(jumped_to()) &&
         lookahead.try_another_path()) {
    arrival = run();
  }

  if (arrival == Arrival::goal) {
    InterpreterState state = InterpreterState::read(machine, *fp_of(machine));
    state.bytecode_pointers[0] = machine.get(bytecode_pointer_register).value_or(0);
    return InInterpreter{state, caller_of_interpreted(machine, *fp_of(machine))};
  }

  const bool returns = arrival == Arrival::jumped_out && is_plausible(jumped_to());
  const auto caller = returns ? jumped_to() : after_exit(arrival, lookahead, false);
  return caller ? std::optional(InInterpreter{std::nullopt, *caller}) : std::nullopt;
}

std::optional<FramePosition> CallerSearch::from_nmethod(const Nmethod& nmethod) const {
  const CodeBlob blob = nmethod.blob();
  Lookahead lookahead(host_architecture, blob.code(), registers_, stack_);
  const Machine& machine = lookahead.machine();

  const auto by_size = [&] {
    return checked(caller_by_size(machine, sp_of(machine).value_or(0), blob.frame_bytes()));
  };
  const auto is_steady = [&] {
    return (lookahead.steady_branches() >= branches_until_steady ||
            lookahead.steady_instructions() >= instructions_until_steady) &&
           !blob.is_in_prologue(lookahead.pc());
  };

  std::optional<FramePosition> caller;
  const Arrival arrival = lookahead.run(longest_path, [&] {
    const bool has_called = lookahead.follows_call() && nmethod.has_call_before(lookahead.pc());
    return (has_called || is_steady()) && (caller = by_size());
  });

  switch (arrival) {
    case Arrival::goal:
      return caller;
    case Arrival::returned:
      return after_exit(arrival, lookahead, false);
    case Arrival::lost:
      return checked(
          caller_by_size(stack_, registers_[host_roles.stack_pointer], blob.frame_bytes()));
    case Arrival::jumped_out:
      break;
  }

  // A jump through a table stays in the method, and one to an exception handler keeps the frame.
  const bool is_switch =
      !lookahead.target() && !blob.is_in_prologue(lookahead.pc()) && blob.frame_bytes() != 0;
  return !is_switch && is_plausible(after_tail_call(machine)) ? after_tail_call(machine)
                                                              : by_size();
}

// C1's stubs put first the throwing address and then the handler's in the place of their return
// address, and leave through that. All three lie in the caller.
std::optional<FramePosition> CallerSearch::from_handler_search(const CodeBlob& blob) const {
  Lookahead lookahead(host_architecture, blob.code(), registers_, stack_);
  const Machine& machine = lookahead.machine();
  Word last_fp;
  const auto has_left_frame = [&] {
    return sp_of(machine) == plus(std::exchange(last_fp, fp_of(machine)), 8);
  };

  Arrival arrival = lookahead.run(longest_path, has_left_frame);
  while (arrival == Arrival::jumped_out && lookahead.try_another_path()) {
    arrival = lookahead.run(longest_path, has_left_frame);
  }

  const uint64_t sp = sp_of(machine).value_or(0) + (arrival == Arrival::goal ? 8 : 0);
  const FramePosition caller = position(stack_.read(sp - 8), sp, machine);
  const auto code = code_.find(caller.pc);
  return code && code->is_nmethod() && is_whole_frame(*code, caller) ? std::optional(caller)
                                                                     : std::nullopt;
}

std::optional<FramePosition> CallerSearch::from_stub(const CodeBlob& blob) const {
  if (is_x86 && blob.finds_exception_handler()) {
    return from_handler_search(blob);
  }

  Lookahead lookahead(host_architecture, blob.code(), registers_, stack_);
  const auto run = [&] { return lookahead.run(longest_path_in_stub, [] { return false; }); };

  Arrival arrival = run();

  // C1's stubs pass an exception on with their frame in place. Those that throw never return.
  const auto next =
      arrival == Arrival::jumped_out ? code_.find(lookahead.target().value_or(0)) : std::nullopt;
  if (next && next->finds_exception_handler()) {
    return checked(caller_by_size(lookahead.machine(), fp_of(lookahead.machine()).value_or(0), 16));
  }

  const auto on_first_path = after_exit(arrival, lookahead, blob.is_adapter());

  // A stub with a frame may take it along to another stub, so a path that returns is better.
  while (arrival == Arrival::jumped_out && blob.frame_bytes() != 0 &&
         lookahead.try_another_path()) {
    arrival = run();
    if (arrival == Arrival::returned) {
      return after_exit(arrival, lookahead, false);
    }
  }
  return on_first_path;
}

std::optional<FramePosition> CallerSearch::from_stub_before_call(const CodeBlob& blob) const {
  Lookahead lookahead(host_architecture, blob.code(), registers_, stack_);
  const Machine& machine = lookahead.machine();
  const Arrival arrival = lookahead.run(longest_path, [&] { return lookahead.follows_call(); });

  return arrival == Arrival::goal
             ? caller_by_size(machine, sp_of(machine).value_or(0), blob.frame_bytes())
             : after_exit(arrival, lookahead, false);
}

}  // namespace hotlens::agent
