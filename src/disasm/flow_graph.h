// Which instructions of a function can follow which.
#pragma once

#include <functional>
#include <vector>

#include "core/byte_cursor.h"
#include "disasm/instruction.h"

namespace hotlens {

// What the instructions alone do not tell.
struct FlowFacts {
  std::function<Bytes(uint64_t address)> data_at;
  std::function<bool(const Instruction& call)> returns;
};

// The first nodes are the instructions. Each jump table is one more, so that the many dispatch
// jumps of an interpreter form one loop.
class FlowGraph {
 public:
  using Node = uint32_t;

  // `instructions` are in address order, and may have gaps.
  FlowGraph(std::span<const Instruction> instructions, const FlowFacts& facts);

  size_t size() const { return starts_.size() - 1; }
  size_t instruction_count() const { return instruction_count_; }

  std::span<const Node> successors(Node node) const {
    return {edges_.data() + starts_[node], edges_.data() + starts_[node + 1]};
  }

  // True if an indirect jump has unknown targets, and there is code that nothing else leads to.
  bool may_lack_edges() const { return may_lack_edges_; }

 private:
  bool has_unreached_code(std::span<const Instruction> instructions) const;

  size_t instruction_count_;
  std::vector<Node> edges_;
  std::vector<uint32_t> starts_ = {0};
  bool may_lack_edges_ = false;
};

// False for a function that has no return, and no jump that leaves it.
bool may_return(std::span<const Instruction> function);

}  // namespace hotlens
