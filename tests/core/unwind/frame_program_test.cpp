#include "core/unwind/frame_program.h"

#include <dwarf.h>
#include <gtest/gtest.h>

#include <vector>

#include "core/machine_code/x86_64.h"
#include "core/unwind/expression.h"

namespace hotlens {
namespace {

using ByteList = std::vector<uint8_t>;

// The rule at an offset in a function that starts as every x86-64 function does.
std::optional<UnwindRule> rule_at(const ByteList& instructions, uint64_t offset) {
  ByteList section = {DW_CFA_def_cfa, 7, 8, DW_CFA_offset | 16, 1};
  const size_t common_size = section.size();
  section.insert(section.end(), instructions.begin(), instructions.end());

  const CommonEntry common = {.code_alignment = 1,
                              .data_alignment = -8,
                              .return_address_register = 16,
                              .instructions = Bytes(section).first(common_size)};
  const FrameEntry entry = {common, {{0x1000}, {0x2000}}, Bytes(section).subspan(common_size)};

  const auto row = compute_row({section}, entry, {0x1000 + offset});
  return row ? std::optional(compile_rule(*row, x86_64::register_roles)) : std::nullopt;
}

UnwindRule rule(RuleKind kind, int32_t cfa_offset, int16_t frame_pointer_slot) {
  return {.kind = kind,
          .frame_pointer_slot = frame_pointer_slot,
          .return_address_slot = -1,
          .cfa_offset = cfa_offset};
}

TEST(FrameProgram, FollowsAPrologueAndReturnsFromAnEarlyEpilogue) {
  const ByteList program = {
      DW_CFA_advance_loc | 1,
      DW_CFA_def_cfa_offset,
      16,
      DW_CFA_offset | 6,
      2,  // push
      DW_CFA_advance_loc | 3,
      DW_CFA_def_cfa_register,
      6,  // mov
      DW_CFA_advance_loc | 9,
      DW_CFA_remember_state,
      DW_CFA_def_cfa,
      7,
      8,
      DW_CFA_restore | 6,  // pop
      DW_CFA_advance_loc | 1,
      DW_CFA_restore_state,  // ret
  };

  EXPECT_EQ(rule_at(program, 0), rule(RuleKind::from_stack_pointer, 8, 0));
  EXPECT_EQ(rule_at(program, 3), rule(RuleKind::from_stack_pointer, 16, -2));
  EXPECT_EQ(rule_at(program, 4), rule(RuleKind::from_frame_pointer, 16, -2));
  EXPECT_EQ(rule_at(program, 13), rule(RuleKind::from_stack_pointer, 8, 0));
  EXPECT_EQ(rule_at(program, 14), rule(RuleKind::from_frame_pointer, 16, -2));
}

TEST(FrameProgram, AnUndefinedReturnAddressIsTheEntryOfTheThread) {
  EXPECT_EQ(rule_at({DW_CFA_undefined, 16}, 0), UnwindRule::stop(StackEnd::complete));
}

TEST(FrameProgram, AnUnusualRowNeedsTheGeneralPath) {
  EXPECT_EQ(rule_at({DW_CFA_def_cfa_register, 3}, 0)->kind, RuleKind::general);
  EXPECT_EQ(rule_at({DW_CFA_def_cfa_expression, 1, DW_OP_lit0}, 0)->kind, RuleKind::general);
}

TEST(FrameProgram, DamagedInstructionsGiveNoRow) {
  EXPECT_FALSE(rule_at({DW_CFA_restore_state}, 0));
  EXPECT_FALSE(rule_at(ByteList(100, DW_CFA_remember_state), 0));
  EXPECT_FALSE(rule_at({DW_CFA_def_cfa_expression, 100}, 0));
  EXPECT_FALSE(rule_at({0x3f, 1}, 0));
}

std::optional<uint64_t> evaluate(const ByteList& expression, uint64_t program_counter = 0) {
  Registers registers;
  registers.set(7, 0x7000);
  registers.set(16, program_counter);

  const ByteList stack = {0x2a, 1, 0, 0, 0, 0, 0, 0};
  return evaluate_expression(expression, registers, {0x7000, stack}, std::nullopt).value;
}

TEST(Expression, ComputesTheFrameOfALazyPltEntry) {
  const ByteList frame = {DW_OP_breg7, 8,        DW_OP_breg16, 0,         DW_OP_lit15, DW_OP_and,
                          DW_OP_lit11, DW_OP_ge, DW_OP_lit3,   DW_OP_shl, DW_OP_plus};

  EXPECT_EQ(evaluate(frame, 0x1036), 0x7008U);
  EXPECT_EQ(evaluate(frame, 0x103b), 0x7010U);
}

TEST(Expression, ReadsTheStackAndKeepsTheOrderOfOperands) {
  EXPECT_EQ(evaluate({DW_OP_breg7, 0, DW_OP_deref}), 0x12aU);
  EXPECT_EQ(evaluate({DW_OP_breg7, 0, DW_OP_deref_size, 1}), 0x2aU);
  EXPECT_EQ(evaluate({DW_OP_lit9, DW_OP_lit2, DW_OP_minus}), 7U);
  EXPECT_EQ(evaluate({DW_OP_lit1, DW_OP_lit2, DW_OP_lit3, DW_OP_rot, DW_OP_drop, DW_OP_drop}), 3U);
}

TEST(Expression, FaultsAndEndlessLoopsGiveNoValue) {
  EXPECT_FALSE(evaluate({DW_OP_breg7, 8, DW_OP_deref}));
  EXPECT_FALSE(evaluate({DW_OP_breg3, 0}));
  EXPECT_FALSE(evaluate({DW_OP_lit1, DW_OP_lit0, DW_OP_div}));
  EXPECT_FALSE(evaluate({DW_OP_plus}));
  EXPECT_FALSE(evaluate({DW_OP_lit1, DW_OP_skip, 0xfd, 0xff}));
}

}  // namespace
}  // namespace hotlens
