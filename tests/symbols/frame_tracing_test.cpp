#include "symbols/frame_tracing.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace hotlens {
namespace {

using namespace std::string_view_literals;

UnwindRule rule(RuleKind kind, int32_t cfa_offset, int16_t frame_pointer_slot = 0) {
  return {.kind = kind,
          .frame_pointer_slot = frame_pointer_slot,
          .return_address_slot = -1,
          .cfa_offset = cfa_offset};
}

std::optional<UnwindRule> traced(std::string_view function, uint64_t offset) {
  return trace_frame(as_bytes(function), offset);
}

TEST(FrameTracing, AFastPathAfterAPrologueHasNoFrame) {
  // 0: je 11; 2: push %rbp; 3: mov %rsp,%rbp; 6: call *%rax; 8: leave; 9: jmp *%rax; 11: nop; ret
  const auto function = "\x74\x09\x55\x48\x89\xe5\xff\xd0\xc9\xff\xe0\x90\xc3"sv;

  EXPECT_EQ(traced(function, 3), rule(RuleKind::from_stack_pointer, 16));
  EXPECT_EQ(traced(function, 7), rule(RuleKind::from_frame_pointer, 16, -2));
  EXPECT_EQ(traced(function, 9), rule(RuleKind::from_stack_pointer, 8));
  EXPECT_EQ(traced(function, 11), rule(RuleKind::from_stack_pointer, 8));
}

TEST(FrameTracing, ASavedFramePointerIsFoundWhileItIsUsedForOtherThings) {
  // 0: push %rbx; 1: push %rbp; 2: sub $24,%rsp; 6: xor %ebp,%ebp; 8: nop
  const auto function = "\x53\x55\x48\x83\xec\x18\x31\xed\x90"sv;

  EXPECT_EQ(traced(function, 8), rule(RuleKind::from_stack_pointer, 48, -3));
}

TEST(FrameTracing, LookingAheadFindsAFrameThatIsNotYetBuiltOrAlreadyGone) {
  // 0: jne +16; 2: push %rbp; 3: mov %rsp,%rbp; 6: call *%rax; 8: leave; 9: add $8,%rsp; 13: ret
  const auto code = "\x75\x10\x55\x48\x89\xe5\xff\xd0\xc9\x48\x83\xc4\x08\xc3"sv;
  const auto ahead = [&](size_t at) { return look_ahead_for_frame(as_bytes(code.substr(at))); };

  EXPECT_EQ(ahead(0), rule(RuleKind::from_stack_pointer, 8));
  EXPECT_EQ(ahead(3), rule(RuleKind::from_stack_pointer, 16));
  EXPECT_EQ(ahead(6), std::nullopt);
  EXPECT_EQ(ahead(8), std::nullopt);
  EXPECT_EQ(ahead(9), rule(RuleKind::from_stack_pointer, 16));
  EXPECT_EQ(ahead(13), rule(RuleKind::from_stack_pointer, 8));
  EXPECT_EQ(ahead(14), std::nullopt);
}

TEST(FrameTracing, WhatIsNotCertainGetsNoRule) {
  EXPECT_EQ(traced("\x50\xeb\xfd"sv, 0), std::nullopt);      // A loop that pushes.
  EXPECT_EQ(traced("\x48\x29\xc4\x90"sv, 3), std::nullopt);  // sub %rax,%rsp
  EXPECT_EQ(traced("\x59\x50\x51\x90"sv, 3), std::nullopt);  // Moves its return address.
  EXPECT_EQ(traced("\xff\xe0\x90\xc3"sv, 2), std::nullopt);  // Only a jump table leads here.
  EXPECT_EQ(traced("\x31\xed\x90\xc3"sv, 2), std::nullopt);  // Loses the caller's rbp.
}

RC_GTEST_PROP(FrameTracing, AnyBytesGiveARuleForTheReturnAddressOrNone,
              (const std::vector<uint8_t>& function, uint8_t offset)) {
  const auto found = trace_frame(function, offset);
  RC_ASSERT(!found || (offset < function.size() && found->return_address_slot == -1));
}

}  // namespace
}  // namespace hotlens
