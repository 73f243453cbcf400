#include "agent/lookahead/lookahead.h"

#include <gtest/gtest.h>

#include "core/unwind/fallback_rule.h"

namespace hotlens::agent {
namespace {

using namespace std::string_view_literals;

constexpr uint64_t stack_start = 0x7000;
constexpr uint64_t return_address = 0xabc0;
constexpr uint64_t callers_fp = 0xf00;

struct State {
  Arrival arrival;
  Word target;
  Word sp;
  Word fp;

  friend bool operator==(const State& left, const State& right) = default;
};

// Starts with the stack pointer at the first word, and the link register at `return_address`.
State run(Architecture architecture, Bytes code, const std::vector<uint64_t>& words, uint64_t fp) {
  const RegisterRoles& roles = *register_roles(architecture);
  const RuntimeAddress start = {reinterpret_cast<uint64_t>(code.data())};
  const StackMemory stack = {stack_start,
                             {reinterpret_cast<const uint8_t*>(words.data()), 8 * words.size()}};

  Registers registers;
  registers.program_counter.address = start;
  registers.set(roles.stack_pointer, stack_start);
  registers.set(roles.frame_pointer, fp);
  registers.set(roles.return_address, return_address);

  Lookahead lookahead(architecture, {start, start + code.size()}, registers, stack);
  const Arrival arrival = lookahead.run(100, [] { return false; });
  return {arrival, lookahead.target(), lookahead.machine().get(roles.stack_pointer),
          lookahead.machine().get(roles.frame_pointer)};
}

State run_x86(std::string_view code, const std::vector<uint64_t>& words, uint64_t fp = callers_fp) {
  return run(Architecture::x86_64, as_bytes(code), words, fp);
}

State run_arm(const std::vector<uint32_t>& code, const std::vector<uint64_t>& words) {
  return run(Architecture::aarch64,
             {reinterpret_cast<const uint8_t*>(code.data()), 4 * code.size()}, words, callers_fp);
}

State returned_with(uint64_t sp) {
  return {Arrival::returned, return_address, sp, callers_fp};
}

TEST(LookaheadTest, FollowsAWholeX86Function) {
  // push rbp; mov rbp, rsp; and rsp, -32; sub rsp, 64; call; leave; ret
  const auto code = "\x55\x48\x89\xe5\x48\x83\xe4\xe0\x48\x83\xec\x40\xe8\0\0\0\0\xc9\xc3"sv;
  EXPECT_EQ(run_x86(code, {return_address}), returned_with(stack_start + 8));
}

TEST(LookaheadTest, FindsTheFramePointerThatAnEpilogueIsAboutToRestore) {
  // add rsp, 16; pop rbp; ret
  EXPECT_EQ(run_x86("\x48\x83\xc4\x10\x5d\xc3"sv, {1, 2, callers_fp, return_address}, 99),
            returned_with(stack_start + 32));
}

TEST(LookaheadTest, LeavesALoopThatIsTestedAtItsTop) {
  // top: je out; nop; jmp top; out: ret
  EXPECT_EQ(run_x86("\x74\x03\x90\xeb\xfb\xc3"sv, {return_address}),
            returned_with(stack_start + 8));
}

TEST(LookaheadTest, TurnsBackAtADeadEnd) {
  // je good; push rax; hlt; good: ret
  EXPECT_EQ(run_x86("\x74\x02\x50\xf4\xc3"sv, {return_address}), returned_with(stack_start + 8));
}

TEST(LookaheadTest, FollowsAReturnAddressThroughARegister) {
  // pop r13; jmp r13
  const State expected = {Arrival::jumped_out, return_address, stack_start + 8, callers_fp};
  EXPECT_EQ(run_x86("\x41\x5d\x41\xff\xe5"sv, {return_address}), expected);
}

TEST(LookaheadTest, GivesUpOnAnEndlessLoop) {
  EXPECT_EQ(run_x86("\xeb\xfe"sv, {return_address}).arrival, Arrival::lost);
}

TEST(LookaheadTest, FollowsAWholeAarch64Function) {
  const std::vector<uint32_t> code = {
      0xa9bf7bfd,  // stp x29, x30, [sp, #-16]!
      0x910003fd,  // mov x29, sp
      0xd10103ff,  // sub sp, sp, #64
      0x94000000,  // bl
      0x910003bf,  // mov sp, x29
      0xa8c17bfd,  // ldp x29, x30, [sp], #16
      0xd65f03c0,  // ret
  };
  EXPECT_EQ(run_arm(code, {0}), returned_with(stack_start));
}

TEST(LookaheadTest, StepsOverAarch64VectorsAndTraps) {
  const std::vector<uint32_t> code = {
      0xb4000040,  // cbz x0, +8
      0xd4200000,  // brk
      0x4cdfafe0,  // ld1 {v0.2d, v1.2d}, [sp], #32
      0xa9407bfd,  // ldp x29, x30, [sp]
      0x910043ff,  // add sp, sp, #16
      0xd65f03c0,  // ret
  };
  EXPECT_EQ(run_arm(code, {1, 2, 3, 4, callers_fp, return_address}),
            returned_with(stack_start + 48));
}

}  // namespace
}  // namespace hotlens::agent
