#include "core/unwind/expression.h"

#include <dwarf.h>

#include <array>
#include <utility>

namespace hotlens {
namespace {

// Expressions can jump backwards.
constexpr unsigned most_steps = 1000;

std::optional<uint64_t> compare(uint8_t opcode, int64_t left, int64_t right) {
  switch (opcode) {
    case DW_OP_eq:
      return left == right;
    case DW_OP_ne:
      return left != right;
    case DW_OP_lt:
      return left < right;
    case DW_OP_le:
      return left <= right;
    case DW_OP_gt:
      return left > right;
    case DW_OP_ge:
      return left >= right;
    default:
      return std::nullopt;
  }
}

std::optional<uint64_t> divide(int64_t left, int64_t right) {
  if (right == 0 || (left == INT64_MIN && right == -1)) {
    return std::nullopt;
  }
  return left / right;
}

std::optional<uint64_t> combine(uint8_t opcode, uint64_t left, uint64_t right) {
  const auto signed_left = static_cast<int64_t>(left);
  const auto signed_right = static_cast<int64_t>(right);

  switch (opcode) {
    case DW_OP_plus:
      return left + right;
    case DW_OP_minus:
      return left - right;
    case DW_OP_mul:
      return left * right;
    case DW_OP_div:
      return divide(signed_left, signed_right);
    case DW_OP_mod:
      return right == 0 ? std::nullopt : std::optional(left % right);
    case DW_OP_and:
      return left & right;
    case DW_OP_or:
      return left | right;
    case DW_OP_xor:
      return left ^ right;
    case DW_OP_shl:
      return right < 64 ? left << right : 0;
    case DW_OP_shr:
      return right < 64 ? left >> right : 0;
    case DW_OP_shra:
      return signed_left >> std::min<uint64_t>(right, 63);
    default:
      return compare(opcode, signed_left, signed_right);
  }
}

// Every fault makes the cursor fail, which ends the run.
class StackMachine {
 public:
  StackMachine(Bytes expression, const Registers& registers, const StackMemory& memory)
      : cursor_(expression), registers_(registers), memory_(memory) {}

  Evaluation run(std::optional<uint64_t> initial) {
    if (initial) {
      push(initial);
    }
    for (unsigned step = 0; step < most_steps && !cursor_.at_end(); ++step) {
      execute(cursor_.read<uint8_t>());
    }

    const uint64_t value = pop();
    const bool finished = cursor_.ok() && cursor_.at_end();
    return {finished ? std::optional(value) : std::nullopt, unreadable_address_};
  }

 private:
  void execute(uint8_t opcode) {
    if (opcode >= DW_OP_lit0 && opcode <= DW_OP_lit31) {
      push(opcode - DW_OP_lit0);
    } else if (opcode >= DW_OP_breg0 && opcode <= DW_OP_breg31) {
      push_register(opcode - DW_OP_breg0);
    } else if (opcode == DW_OP_bregx) {
      push_register(cursor_.read_uleb128());
    } else if (const auto constant = read_constant(opcode)) {
      push(constant);
    } else if (!rearrange(opcode) && !jump(opcode)) {
      push(compute(opcode, pop()));
    }
  }

  std::optional<uint64_t> read_constant(uint8_t opcode) {
    switch (opcode) {
      case DW_OP_const1u:
        return cursor_.read<uint8_t>();
      case DW_OP_const1s:
        return cursor_.read<int8_t>();
      case DW_OP_const2u:
        return cursor_.read<uint16_t>();
      case DW_OP_const2s:
        return cursor_.read<int16_t>();
      case DW_OP_const4u:
        return cursor_.read<uint32_t>();
      case DW_OP_const4s:
        return cursor_.read<int32_t>();
      case DW_OP_const8u:
      case DW_OP_const8s:
        return cursor_.read<uint64_t>();
      case DW_OP_constu:
        return cursor_.read_uleb128();
      case DW_OP_consts:
        return cursor_.read_sleb128();
      default:
        return std::nullopt;
    }
  }

  bool rearrange(uint8_t opcode) {
    switch (opcode) {
      case DW_OP_nop:
        break;
      case DW_OP_drop:
        pop();
        break;
      case DW_OP_dup:
        push(from_top(0));
        break;
      case DW_OP_over:
        push(from_top(1));
        break;
      case DW_OP_pick:
        push(from_top(cursor_.read<uint8_t>()));
        break;
      case DW_OP_swap:
        std::swap(from_top(0), from_top(1));
        break;
      case DW_OP_rot:
        std::swap(from_top(0), from_top(1));
        std::swap(from_top(1), from_top(2));
        break;
      default:
        return false;
    }
    return true;
  }

  bool jump(uint8_t opcode) {
    if (opcode != DW_OP_skip && opcode != DW_OP_bra) {
      return false;
    }

    const auto distance = cursor_.read<int16_t>();
    if (opcode == DW_OP_skip || pop() != 0) {
      cursor_.seek(cursor_.position() + distance);
    }
    return true;
  }

  std::optional<uint64_t> compute(uint8_t opcode, uint64_t top) {
    switch (opcode) {
      case DW_OP_deref:
        return dereference(top, sizeof(uint64_t));
      case DW_OP_deref_size:
        return dereference(top, cursor_.read<uint8_t>());
      case DW_OP_plus_uconst:
        return top + cursor_.read_uleb128();
      case DW_OP_neg:
        return -top;
      case DW_OP_not:
        return ~top;
      case DW_OP_abs:
        return static_cast<int64_t>(top) < 0 ? -top : top;
      default:
        return combine(opcode, pop(), top);
    }
  }

  std::optional<uint64_t> dereference(uint64_t address, unsigned size) {
    const auto word = memory_.read(address);
    if (!word) {
      unreadable_address_ = address;
      return std::nullopt;
    }
    return size < sizeof(uint64_t) ? *word & ((uint64_t{1} << (8 * size)) - 1) : *word;
  }

  void push_register(uint64_t number) {
    const auto value = registers_.get(number);
    const auto offset = static_cast<uint64_t>(cursor_.read_sleb128());
    push(value ? std::optional(*value + offset) : std::nullopt);
  }

  void push(std::optional<uint64_t> value) {
    if (!value || depth_ == stack_.size()) {
      return cursor_.fail();
    }
    stack_[depth_++] = *value;
  }

  uint64_t pop() {
    const uint64_t value = from_top(0);
    depth_ -= depth_ != 0 ? 1 : 0;
    return value;
  }

  uint64_t& from_top(size_t distance) {
    if (distance >= depth_) {
      cursor_.fail();
      return stack_[0];
    }
    return stack_[depth_ - 1 - distance];
  }

  ByteCursor cursor_;
  const Registers& registers_;
  const StackMemory& memory_;
  std::array<uint64_t, 32> stack_{};
  size_t depth_ = 0;
  std::optional<uint64_t> unreadable_address_;
};

}  // namespace

Evaluation evaluate_expression(Bytes expression, const Registers& registers,
                               const StackMemory& memory, std::optional<uint64_t> initial) {
  return StackMachine(expression, registers, memory).run(initial);
}

}  // namespace hotlens
