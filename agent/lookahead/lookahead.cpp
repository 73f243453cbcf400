#include "agent/lookahead/lookahead.h"

#include "core/unwind/fallback_rule.h"

namespace hotlens::agent {

Lookahead::Lookahead(Architecture architecture, RuntimeRange code, const Registers& registers,
                     const StackMemory& stack)
    : architecture_(architecture),
      stack_pointer_(register_roles(architecture)->stack_pointer),
      code_(code),
      first_registers_(registers),
      stack_(stack),
      machine_(registers, stack),
      pc_(registers.program_counter.address.value) {}

bool Lookahead::takes_branch() {
  const size_t bit = pc_ % is_taken_next_.size();
  const bool is_forced = std::ranges::find(forced_, pc_) != forced_.end();
  const bool is_taken = (is_forced || is_taken_next_[bit]) && code_.contains({*last_.target});

  is_taken_next_.flip(bit);
  if (!is_taken && !is_forced) {
    last_branch_not_taken_ = pc_;
  }
  return is_taken;
}

bool Lookahead::try_another_path() {
  if (last_branch_not_taken_ == 0 || forced_count_ == forced_.size()) {
    return false;
  }

  forced_[forced_count_++] = last_branch_not_taken_;
  last_branch_not_taken_ = 0;
  is_taken_next_.reset();

  machine_ = Machine(first_registers_, stack_);
  pc_ = first_registers_.program_counter.address.value;
  last_ = {};
  steady_instructions_ = 0;
  steady_branches_ = 0;
  return true;
}

std::optional<Arrival> Lookahead::at_dead_end() {
  return try_another_path() ? std::nullopt : std::optional(Arrival::lost);
}

std::optional<Arrival> Lookahead::step() {
  if (!code_.contains({pc_})) {
    return at_dead_end();
  }

  const Word sp_before = machine_.get(stack_pointer_);
  const Bytes code(reinterpret_cast<const uint8_t*>(pc_), code_.end.value - pc_);
  last_ = architecture_ == Architecture::x86_64 ? execute_x86_64(code, pc_, machine_)
                                                : execute_aarch64(code, pc_, machine_);

  const bool is_steady = machine_.get(stack_pointer_) == sp_before;
  steady_instructions_ = is_steady ? steady_instructions_ + 1 : 0;
  steady_branches_ = is_steady ? steady_branches_ + (last_.flow == Flow::branch ? 1 : 0) : 0;

  switch (last_.flow) {
    case Flow::next:
    case Flow::call:
      pc_ += last_.size;
      return std::nullopt;
    case Flow::branch:
      pc_ = takes_branch() ? *last_.target : pc_ + last_.size;
      return std::nullopt;
    case Flow::jump:
      if (!last_.target || !code_.contains({*last_.target})) {
        return Arrival::jumped_out;
      }
      pc_ = *last_.target;
      return std::nullopt;
    case Flow::ret:
      return last_.target && machine_.get(stack_pointer_) ? Arrival::returned : at_dead_end();
    case Flow::trap:
      break;
  }
  return at_dead_end();
}

}  // namespace hotlens::agent
