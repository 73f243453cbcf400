#include "disasm/flow_graph.h"

#include <algorithm>
#include <map>

namespace hotlens {
namespace {

using Node = FlowGraph::Node;

struct Table {
  bool is_relative = false;
  Node node = 0;
  std::vector<Node> cases;
};

// A table has no recorded size. It ends at the first entry that leads to no instruction.
std::vector<Node> read_cases(Bytes entries, JumpTable table,
                             std::span<const Instruction> instructions) {
  std::vector<Node> cases;

  for (ByteCursor cursor(entries);;) {
    const uint64_t target =
        table.is_relative ? table.address + cursor.read<int32_t>() : cursor.read<uint64_t>();
    const auto index = find_starting(instructions, target);

    // clang points the cases that cannot happen at the end of the function.
    if (!cursor.ok() || (!index && target != instructions.back().end())) {
      return cases;
    }
    if (index) {
      cases.push_back(*index);
    }
  }
}

// By address.
std::map<uint64_t, Table> read_tables(std::span<const Instruction> instructions,
                                      const FlowFacts& facts) {
  std::map<uint64_t, Table> tables;
  for (const Instruction& instruction : instructions) {
    if (instruction.table) {
      tables[instruction.table->address].is_relative = instruction.table->is_relative;
    }
  }

  Node node = instructions.size();
  for (auto entry = tables.begin(); entry != tables.end(); ++entry) {
    auto& [address, table] = *entry;
    const Bytes bytes = facts.data_at(address);
    const auto next = std::next(entry);
    const uint64_t room = next != tables.end() ? next->first - address : UINT64_MAX;

    table.node = node++;
    table.cases = read_cases(bytes.first(std::min<uint64_t>(room, bytes.size())),
                             {address, table.is_relative}, instructions);
  }
  return tables;
}

bool falls_through(const Instruction& instruction, const FlowFacts& facts) {
  if (instruction.flow == Flow::call) {
    return facts.returns(instruction);
  }
  return instruction.flow != Flow::jump && instruction.flow != Flow::leave &&
         instruction.flow != Flow::trap;
}

}  // namespace

FlowGraph::FlowGraph(std::span<const Instruction> instructions, const FlowFacts& facts)
    : instruction_count_(instructions.size()) {
  const std::map<uint64_t, Table> tables = read_tables(instructions, facts);
  bool has_unknown_jump = false;

  for (Node node = 0; node < instructions.size(); ++node) {
    const Instruction& instruction = instructions[node];
    const bool has_next =
        node + 1 < instructions.size() && instructions[node + 1].address == instruction.end();
    if (has_next && falls_through(instruction, facts)) {
      edges_.push_back(node + 1);
    }

    if (instruction.is_jump() && instruction.target) {
      if (const auto target = find_holding(instructions, *instruction.target)) {
        edges_.push_back(*target);
      }
    } else if (instruction.table && !tables.at(instruction.table->address).cases.empty()) {
      edges_.push_back(tables.at(instruction.table->address).node);
    } else if (instruction.is_jump()) {
      has_unknown_jump = true;
    }
    starts_.push_back(edges_.size());
  }

  for (const auto& [address, table] : tables) {
    edges_.insert(edges_.end(), table.cases.begin(), table.cases.end());
    starts_.push_back(edges_.size());
  }
  may_lack_edges_ = has_unknown_jump && has_unreached_code(instructions);
}

bool FlowGraph::has_unreached_code(std::span<const Instruction> instructions) const {
  std::vector<uint32_t> ways_in(size());
  for (const Node node : edges_) {
    ++ways_in[node];
  }

  for (Node node = 1; node < instructions.size(); ++node) {
    const bool starts_range = instructions[node - 1].end() != instructions[node].address;
    if (starts_range || ways_in[node] != 0) {
      continue;
    }
    if (!instructions[node].is_padding) {
      return true;
    }

    // Padding that nothing reaches is no way into the code after it.
    for (const Node next : successors(node)) {
      --ways_in[next];
    }
  }
  return false;
}

bool may_return(std::span<const Instruction> function) {
  const auto leaves = [&](const Instruction& instruction) {
    if (instruction.is_jump()) {
      return !instruction.target || !find_holding(function, *instruction.target);
    }
    return instruction.flow == Flow::undecoded || instruction.flow == Flow::leave;
  };

  // Assembly functions may run on into the next one.
  const auto last = std::find_if_not(function.rbegin(), function.rend(),
                                     [](const Instruction& one) { return one.is_padding; });
  return last == function.rend() || last->flow == Flow::next ||
         last->flow == Flow::conditional_jump || std::ranges::any_of(function, leaves);
}

}  // namespace hotlens
