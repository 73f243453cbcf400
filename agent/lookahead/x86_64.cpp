// What x86-64 instructions do to the stack.
#include "agent/lookahead/machine.h"
#include "agent/lookahead/x86_64_decoder.h"

namespace hotlens::agent {
namespace {

constexpr uint8_t rax = 0;
constexpr uint8_t rsp = 4;
constexpr uint8_t rbp = 5;

// The operation in bits 3 to 5 of an arithmetic opcode, or in ModRM's extension.
enum Operation : uint8_t { add = 0, bitwise_and = 4, subtract = 5, compare = 7 };

Word compute(uint8_t operation, Word left, Word right) {
  if (operation == compare) {
    return left;
  }
  if (!left || !right) {
    return std::nullopt;
  }

  switch (operation) {
    case add:
      return *left + *right;
    case subtract:
      return *left - *right;
    case bitwise_and:
      return *left & *right;
    default:
      return std::nullopt;
  }
}

class Execution {
 public:
  Execution(const X86Instruction& instruction, uint64_t pc, Machine& machine)
      : instruction_(instruction), next_(pc + instruction.size), machine_(machine) {}

  Transfer run() {
    const uint8_t opcode = instruction_.opcode;

    switch (instruction_.map) {
      case X86Instruction::Map::one_byte:
        return run_one_byte(opcode);
      case X86Instruction::Map::two_byte:
        if ((opcode & 0xf0) == 0x80) {
          return relative(Flow::branch);
        }
        return go(opcode == 0x0b ? Flow::trap : Flow::next);
      case X86Instruction::Map::other:
        break;
    }
    return go(Flow::next);
  }

 private:
  Transfer go(Flow flow, Word target = std::nullopt) const {
    return {flow, instruction_.size, target};
  }

  Transfer relative(Flow flow) const { return go(flow, next_ + instruction_.immediate); }

  static unsigned dwarf_number(uint8_t number) {
    constexpr std::array<uint8_t, 8> first_eight = {0, 2, 1, 3, 7, 6, 4, 5};
    return number < 8 ? first_eight[number] : number;
  }

  Word get(uint8_t number) const { return machine_.get(dwarf_number(number)); }
  void set(uint8_t number, Word value) { machine_.set(dwarf_number(number), value); }

  Word address() const {
    if (instruction_.base == X86Instruction::no_register) {
      return std::nullopt;
    }

    // An index that moves the stack pointer is undone later, so its exact value does not matter.
    const uint64_t index = instruction_.index == X86Instruction::no_register
                               ? 0
                               : get(instruction_.index).value_or(0) * instruction_.scale;
    return plus(get(instruction_.base), index + instruction_.displacement);
  }

  Word operand() const {
    return instruction_.is_memory ? machine_.read(address()) : get(instruction_.base);
  }

  // The index of a store may have been computed by instructions that are not followed.
  void set_operand(Word value) {
    if (!instruction_.is_memory) {
      set(instruction_.base, value);
    } else if (instruction_.index == X86Instruction::no_register) {
      machine_.write(address(), value);
    }
  }

  void push(Word value) {
    set(rsp, plus(get(rsp), -8));
    machine_.write(get(rsp), value);
  }

  Word pop() {
    const Word value = machine_.read(get(rsp));
    set(rsp, plus(get(rsp), 8));
    return value;
  }

  Transfer call() {
    set(rax, std::nullopt);
    return go(Flow::call);
  }

  Transfer run_one_byte(uint8_t opcode) {
    if ((opcode & 0xf0) == 0x70 || (opcode & 0xfc) == 0xe0) {
      return relative(Flow::branch);
    }

    switch (opcode) {
      case 0xe8:
        return call();
      case 0xe9:
      case 0xeb:
        return relative(Flow::jump);
      case 0xc3:
        return go(Flow::ret, pop());
      case 0xcc:  // int3
      case 0xf4:  // hlt
        return go(Flow::trap);
      case 0xff:
        return run_indirect();
      default:
        break;
    }

    if (!push_or_pop(opcode) && instruction_.is_64_bit) {
      move_or_compute(opcode);
    }
    return go(Flow::next);
  }

  Transfer run_indirect() {
    switch (instruction_.extension) {
      case 2:
        return call();
      case 4:
        return go(Flow::jump, operand());
      case 6:
        push(operand());
        break;
      default:
        break;
    }
    return go(Flow::next);
  }

  bool push_or_pop(uint8_t opcode) {
    if ((opcode & 0xf8) == 0x50) {
      push(get(instruction_.opcode_register));
    } else if ((opcode & 0xf8) == 0x58) {
      set(instruction_.opcode_register, pop());
    } else if (opcode == 0x68 || opcode == 0x6a || opcode == 0x9c) {  // An immediate or the flags.
      push(instruction_.immediate);
    } else if (opcode == 0x9d) {
      pop();
    } else if (opcode == 0x8f) {
      set_operand(pop());
    } else if (opcode == 0xc9) {  // leave
      set(rsp, get(rbp));
      set(rbp, pop());
    } else {
      return false;
    }
    return true;
  }

  void move_or_compute(uint8_t opcode) {
    const uint8_t reg = instruction_.reg;

    if (opcode == 0x89) {
      set_operand(get(reg));
    } else if (opcode == 0x8b) {
      set(reg, operand());
    } else if (opcode == 0x8d) {
      set(reg, address());
    } else if (opcode == 0xc7) {
      set_operand(instruction_.immediate);
    } else if ((opcode & 0xf8) == 0xb8) {
      set(instruction_.opcode_register, instruction_.immediate);
    } else if (instruction_.is_memory) {
      return;
    } else if (opcode == 0x81 || opcode == 0x83) {
      set_operand(compute(instruction_.extension, operand(), instruction_.immediate));
    } else if ((opcode & 0xc7) == 0x01) {
      set_operand(compute(opcode >> 3, operand(), get(reg)));
    } else if ((opcode & 0xc7) == 0x03) {
      set(reg, compute(opcode >> 3, get(reg), operand()));
    }
  }

  const X86Instruction& instruction_;
  uint64_t next_;
  Machine& machine_;
};

}  // namespace

Transfer execute_x86_64(Bytes code, uint64_t pc, Machine& machine) {
  const auto instruction = decode_x86_64(code);
  return instruction ? Execution(*instruction, pc, machine).run() : Transfer{};
}

}  // namespace hotlens::agent
