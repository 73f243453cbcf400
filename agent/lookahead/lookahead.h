// Runs generated code forward, in imagination, to a point where its frame has a known shape.
//
// The JVM has no unwind tables for prologues, epilogues, adapters and stubs. But every path through
// them leaves the stack in order, so any path will do, whatever the conditions of its branches.
#pragma once

#include <algorithm>
#include <bitset>

#include "agent/lookahead/machine.h"
#include "core/architecture.h"

namespace hotlens::agent {

enum class Arrival : uint8_t {
  goal,
  returned,    // To target().
  jumped_out,  // Of the code, or to an address that is not known.
  lost,
};

class Lookahead {
 public:
  // The code must be readable, and the registers and the stack must outlive this.
  Lookahead(Architecture architecture, RuntimeRange code, const Registers& registers,
            const StackMemory& stack);

  // `is_goal` is asked before each instruction.
  template <typename Goal>
  Arrival run(unsigned most_instructions, Goal is_goal) {
    for (unsigned count = 0; count < most_instructions; ++count) {
      if (is_goal()) {
        return Arrival::goal;
      }
      if (const auto arrival = step()) {
        return *arrival;
      }
    }
    return Arrival::lost;
  }

  // Goes back to the start, and will take the last branch that it passed. False if there is none.
  bool try_another_path();

  const Machine& machine() const { return machine_; }
  uint64_t pc() const { return pc_; }
  Word target() const { return last_.target; }
  bool follows_call() const { return last_.flow == Flow::call; }

  // Since the stack pointer last moved.
  unsigned steady_instructions() const { return steady_instructions_; }
  unsigned steady_branches() const { return steady_branches_; }

 private:
  std::optional<Arrival> step();
  bool takes_branch();
  std::optional<Arrival> at_dead_end();

  Architecture architecture_;
  unsigned stack_pointer_;
  RuntimeRange code_;
  const Registers& first_registers_;
  const StackMemory& stack_;

  Machine machine_;
  uint64_t pc_;
  Transfer last_;
  unsigned steady_instructions_ = 0;
  unsigned steady_branches_ = 0;

  // A branch goes the other way each time that it is met, which leads out of every loop.
  std::bitset<1021> is_taken_next_;

  // The branches whose other way led to a dead end.
  std::array<uint64_t, 8> forced_ = {};
  size_t forced_count_ = 0;
  uint64_t last_branch_not_taken_ = 0;
};

}  // namespace hotlens::agent
