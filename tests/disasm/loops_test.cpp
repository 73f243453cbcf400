#include "disasm/loops.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "disasm/hex_code.h"

namespace hotlens {
namespace {

using testing::ElementsAre;

FlowFacts facts_with(Bytes table = {}, bool calls_return = true) {
  return {[table](uint64_t) { return table; },
          [calls_return](const Instruction&) { return calls_return; }};
}

// By instruction: how many loops are around it.
std::vector<uint32_t> depths_of(const FlowGraph& graph) {
  const LoopForest forest = find_loops(graph, 0);
  std::vector<uint32_t> depths;

  for (const LoopId loop : forest.innermost) {
    depths.push_back(loop != no_loop ? forest.loops[loop].depth : 0);
  }
  return depths;
}

TEST(Loops, Nest) {
  // nop; outer: nop; inner: nop; jne inner; jne outer; ret
  EXPECT_THAT(depths_of({decode_x86("90 90 90 75fd 75fa c3"), facts_with()}),
              ElementsAre(0, 1, 2, 2, 1, 0));
}

TEST(Loops, AColdBlockThatJumpsBackMakesNone) {
  // je cold; back: nop; ret; cold: jmp back
  EXPECT_THAT(depths_of({decode_x86("7402 90 c3 ebfc"), facts_with()}), ElementsAre(0, 0, 0, 0));
}

TEST(Loops, ACallThatNeverReturnsMakesNone) {
  // je cold; back: jne fail; ret; fail: call abort; cold: jmp back
  const auto code = decode_x86("7408 7501 c3 e800100000 ebf6");

  EXPECT_THAT(depths_of({code, facts_with({}, false)}), ElementsAre(0, 0, 0, 0, 0));
  EXPECT_THAT(depths_of({code, facts_with({}, true)}), ElementsAre(0, 1, 0, 1, 1));
}

TEST(Loops, TakeInTheCasesOfAJumpTable) {
  // top: jmp [rax*8+0x20000]; jmp top; ret
  const auto code = decode_x86("ff24c500000200 ebf7 c3");
  const auto table = from_hex("0710000000000000 0910000000000000 ffffffffffffffff");

  EXPECT_THAT(depths_of({code, facts_with(table)}), ElementsAre(1, 1, 0));
  EXPECT_FALSE(FlowGraph(code, facts_with(table)).may_lack_edges());
  EXPECT_TRUE(FlowGraph(code, facts_with()).may_lack_edges());
}

bool is_on_a_cycle(const FlowGraph& graph, FlowGraph::Node start) {
  std::vector<bool> is_reached(graph.size());

  for (std::vector<FlowGraph::Node> open = {start}; !open.empty();) {
    const auto successors = graph.successors(open.back());
    open.pop_back();

    for (const FlowGraph::Node next : successors) {
      if (!is_reached[next]) {
        is_reached[next] = true;
        open.push_back(next);
      }
    }
  }
  return is_reached[start];
}

TEST(Loops, HoldExactlyTheInstructionsThatCanRunAgain) {
  EXPECT_TRUE(rc::check([](const std::vector<std::pair<uint8_t, uint8_t>>& shapes) {
    constexpr std::array flows = {Flow::next, Flow::jump, Flow::conditional_jump, Flow::leave};
    std::vector<Instruction> code;
    for (const auto& [flow, target] : shapes) {
      code.push_back({.address = code.size(),
                      .size = 1,
                      .flow = flows[flow % flows.size()],
                      .target = target % shapes.size()});
    }

    const FlowGraph graph(code, facts_with());
    const std::vector<uint32_t> depths = depths_of(graph);
    for (FlowGraph::Node node = 0; node < code.size(); ++node) {
      RC_ASSERT((depths[node] != 0) == is_on_a_cycle(graph, node));
    }
  }));
}

}  // namespace
}  // namespace hotlens
