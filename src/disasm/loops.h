// Finds the loops of a function from its control flow. A backward jump alone does not make one:
// compilers put cold blocks at the end, and these jump back too.
#pragma once

#include <vector>

#include "disasm/flow_graph.h"

namespace hotlens {

using LoopId = uint32_t;
constexpr LoopId no_loop = UINT32_MAX;

struct Loop {
  LoopId parent = no_loop;
  uint32_t depth = 1;

  // Its instructions, with those of the loops inside it. Others may lie between them.
  uint32_t first = 0;
  uint32_t last = 0;
  uint32_t size = 0;
};

struct LoopForest {
  std::vector<Loop> loops;        // By their first instruction, outer ones first.
  std::vector<LoopId> innermost;  // By instruction.
};

LoopForest find_loops(const FlowGraph& graph, FlowGraph::Node entry);

}  // namespace hotlens
