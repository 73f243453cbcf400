// The registers and the stack of a thread, as they will be some instructions from now.
#pragma once

#include "core/unwind/registers.h"

namespace hotlens::agent {

// Empty if it is not known.
using Word = std::optional<uint64_t>;

inline Word plus(Word word, uint64_t addend) {
  return word ? Word(*word + addend) : std::nullopt;
}

class Machine {
 public:
  Machine(const Registers& registers, const StackMemory& stack)
      : registers_(registers), stack_(&stack) {}

  Word get(unsigned number) const { return registers_.get(number); }

  void set(unsigned number, Word value) {
    if (value) {
      registers_.set(number, *value);
    } else {
      registers_.forget(number);
    }
  }

  Word read(Word address) const {
    if (!address || has_overflowed_) {
      return std::nullopt;
    }

    const size_t index = find_store(*address);
    if (index == store_count_) {
      return stack_->read(*address);
    }
    return (known_stores_ >> index & 1) != 0 ? Word(stores_[index].value) : std::nullopt;
  }

  bool has_written(uint64_t address) const { return find_store(address) != store_count_; }

  // The real stack is left alone. Memory elsewhere is of no interest.
  void write(Word address, Word value) {
    constexpr uint64_t largest_frame = 1 << 20;
    if (!address ||
        *address - stack_->start + largest_frame >= stack_->bytes.size() + largest_frame) {
      return;
    }

    const size_t index = find_store(*address);
    if (index == stores_.size()) {
      has_overflowed_ = true;
      return;
    }

    const uint64_t bit = uint64_t{1} << index;
    stores_[index] = {*address, value.value_or(0)};
    known_stores_ = value ? known_stores_ | bit : known_stores_ & ~bit;
    store_count_ += index == store_count_ ? 1 : 0;
  }

 private:
  struct Store {
    uint64_t address;
    uint64_t value;
  };

  size_t find_store(uint64_t address) const {
    size_t index = 0;
    while (index < store_count_ && stores_[index].address != address) {
      ++index;
    }
    return index;
  }

  Registers registers_;
  const StackMemory* stack_;
  std::array<Store, 64> stores_;
  size_t store_count_ = 0;
  uint64_t known_stores_ = 0;
  bool has_overflowed_ = false;
};

enum class Flow : uint8_t {
  next,
  call,    // Taken to return, with the stack as it was.
  branch,  // To `target`, or on to the next.
  jump,
  ret,
  trap,  // Also an instruction that cannot be decoded.
};

// Where control goes after one instruction.
struct Transfer {
  Flow flow = Flow::trap;
  uint64_t size = 0;
  Word target;
};

// Each architecture runs the instruction at the start of `code`, which lies at `pc`. It follows
// only what moves pointers between 64-bit registers and the stack.
Transfer execute_x86_64(Bytes code, uint64_t pc, Machine& machine);
Transfer execute_aarch64(Bytes code, uint64_t pc, Machine& machine);

}  // namespace hotlens::agent
