// What AArch64 instructions do to the stack (Arm ARM, section C4.1).
#include "agent/lookahead/machine.h"

namespace hotlens::agent {
namespace {

constexpr unsigned link_register = 30;

// The stack pointer or the zero register, as the instruction has it.
constexpr unsigned special_register = 31;

class Execution {
 public:
  Execution(uint32_t bits, uint64_t pc, Machine& machine)
      : bits_(bits), pc_(pc), machine_(machine) {}

  Transfer run() {
    if (matches(0x1c000000, 0x14000000)) {
      return run_control();
    }

    if (matches(0x0a000000, 0x08000000)) {
      run_load_or_store();
    } else {
      run_arithmetic();
    }
    return go(bits_ >> 16 == 0 ? Flow::trap : Flow::next);
  }

 private:
  bool matches(uint32_t mask, uint32_t value) const { return (bits_ & mask) == value; }
  uint32_t field(unsigned first, unsigned size) const {
    return bits_ >> first & ((1U << size) - 1);
  }

  // In two's complement.
  uint64_t signed_field(unsigned first, unsigned size) const {
    const uint64_t sign = uint64_t{1} << (size - 1);
    return (field(first, size) ^ sign) - sign;
  }

  unsigned destination() const { return field(0, 5); }
  unsigned base() const { return field(5, 5); }

  Word get_or_zero(unsigned number) const {
    return number == special_register ? 0 : machine_.get(number);
  }

  void set_unless_zero(unsigned number, Word value) {
    if (number != special_register) {
      machine_.set(number, value);
    }
  }

  static Transfer go(Flow flow, Word target = std::nullopt) { return {flow, 4, target}; }

  Transfer run_control() {
    if (matches(0xfc000000, 0x94000000) || matches(0xfffffc1f, 0xd63f0000)) {  // bl, blr
      machine_.set(link_register, std::nullopt);
      machine_.set(0, std::nullopt);
      return go(Flow::call);
    }
    if (matches(0xfc000000, 0x14000000)) {  // b
      return go(Flow::jump, pc_ + 4 * signed_field(0, 26));
    }
    if (matches(0xff000000, 0x54000000) || matches(0x7e000000, 0x34000000)) {  // b.cond, cbz
      return go(Flow::branch, pc_ + 4 * signed_field(5, 19));
    }
    if (matches(0x7e000000, 0x36000000)) {  // tbz
      return go(Flow::branch, pc_ + 4 * signed_field(5, 14));
    }
    if (matches(0xffbffc1f, 0xd61f0000)) {  // br, ret
      return go(field(22, 1) != 0 ? Flow::ret : Flow::jump, machine_.get(base()));
    }
    return go(matches(0xff000000, 0xd4000000) ? Flow::trap : Flow::next);
  }

  void run_load_or_store() {
    const bool is_vector = field(26, 1) != 0;
    const bool is_word = !is_vector && field(31, 1) != 0;

    if (matches(0x3a000000, 0x28000000)) {  // A pair.
      const unsigned shift = 2 + (is_vector ? field(30, 2) : field(31, 1));
      const Word address = index(signed_field(15, 7) << shift, field(23, 2));
      if (is_word) {
        transfer(destination(), address);
        transfer(field(10, 5), plus(address, 8));
      }
    } else if (matches(0x3b200000, 0x38000000)) {  // One, with a 9-bit offset.
      const Word address = index(signed_field(12, 9), field(10, 2));
      if (matches(0xc4800000, 0xc0000000)) {
        transfer(destination(), address);
      }
    } else if (matches(0xff800000, 0xf9000000)) {  // One, with a scaled offset.
      transfer(destination(), plus(machine_.get(base()), 8 * field(10, 12)));
    } else if (matches(0xffe00c00, 0xf8600800) || matches(0xff000000, 0x58000000)) {
      set_unless_zero(destination(), std::nullopt);  // From a table, or a literal.
    } else if (matches(0xbfa00000, 0x0c800000)) {
      step_over_vectors();
    }
  }

  // ld1 and st1 of one to four registers, which then advance the base.
  void step_over_vectors() {
    constexpr std::array<uint8_t, 16> counts = {4, 0, 4, 0, 3, 0, 3, 1, 2, 0, 2};
    const uint64_t size = counts[field(12, 4)] * (field(30, 1) != 0 ? 16 : 8);
    const Word step = field(16, 5) == special_register ? size : machine_.get(field(16, 5));
    machine_.set(base(), step ? plus(machine_.get(base()), *step) : std::nullopt);
  }

  // Mode 1 adds the offset to the base after the access, and mode 3 before it.
  Word index(uint64_t offset, unsigned mode) {
    const Word before = machine_.get(base());
    if (mode % 2 == 1) {
      machine_.set(base(), plus(before, offset));
    }
    return mode == 1 ? before : plus(before, offset);
  }

  void transfer(unsigned number, Word address) {
    if (field(22, 1) != 0) {
      set_unless_zero(number, machine_.read(address));
    } else {
      machine_.write(address, get_or_zero(number));
    }
  }

  void add_or_subtract(Word left, Word right) {
    const bool subtracts = field(30, 1) != 0;
    machine_.set(destination(), right ? plus(left, subtracts ? -*right : *right) : std::nullopt);
  }

  void run_arithmetic() {
    const unsigned other = field(16, 5);

    if (matches(0xbf800000, 0x91000000)) {  // add, sub: an immediate
      add_or_subtract(machine_.get(base()), uint64_t{field(10, 12)} << (12 * field(22, 1)));
    } else if (matches(0xbfe00000, 0x8b200000)) {  // add, sub: an extended register
      add_or_subtract(machine_.get(base()), get_or_zero(other).value_or(0) << field(10, 3));
    } else if (matches(0xffe0ffe0, 0xaa0003e0)) {  // mov
      set_unless_zero(destination(), get_or_zero(other));
    } else if (matches(0xfffffc00, 0x927cec00)) {  // and with -16
      const Word value = get_or_zero(base());
      machine_.set(destination(), value ? Word(*value & ~uint64_t{15}) : std::nullopt);
    } else if (matches(0x1f000000, 0x10000000)) {  // adr, adrp
      const uint64_t offset = signed_field(5, 19) << 2 | field(29, 2);
      set_unless_zero(destination(),
                      field(31, 1) != 0 ? (pc_ & ~uint64_t{0xfff}) + (offset << 12) : pc_ + offset);
    } else if (matches(0x1f800000, 0x12800000)) {
      move_constant();
    }
  }

  // movn, movz, movk
  void move_constant() {
    const unsigned shift = 16 * field(21, 2);
    const uint64_t part = uint64_t{field(5, 16)} << shift;
    const uint64_t kept = get_or_zero(destination()).value_or(0) & ~(uint64_t{0xffff} << shift);

    const std::array<uint64_t, 4> by_opcode = {~part, 0, part, kept | part};
    set_unless_zero(destination(), by_opcode[field(29, 2)]);
  }

  uint32_t bits_;
  uint64_t pc_;
  Machine& machine_;
};

}  // namespace

Transfer execute_aarch64(Bytes code, uint64_t pc, Machine& machine) {
  return code.size() >= 4 ? Execution(load<uint32_t>(code.data()), pc, machine).run() : Transfer{};
}

}  // namespace hotlens::agent
