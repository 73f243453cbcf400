#include "core/unwind/walker.h"

#include <gmock/gmock.h>

#include <map>
#include <random>
#include <vector>

#include "core/machine_code/aarch64.h"
#include "core/machine_code/x86_64.h"

namespace hotlens {
namespace {

using testing::ElementsAre;

constexpr uint64_t stack_start = 0x7000;

// Code with one rule for each address that a frame may have.
struct FakeCode {
  std::map<uint64_t, UnwindRule> rules;
  std::vector<uint64_t> frames;

  const UnwindRule* enter(CodeAddress address) {
    const auto found = rules.find(address.address.value);
    if (found == rules.end()) {
      return nullptr;
    }

    frames.push_back(address.lookup().value);
    return &found->second;
  }

  static const FrameRow* row(CodeAddress /*address*/) { return nullptr; }
  void restart() { frames.clear(); }

  StackEnd walk(const RegisterRoles& roles, uint64_t frame_pointer,
                const std::vector<uint64_t>& stack, bool is_cut = false) {
    Registers registers;
    registers.program_counter.address = {rules.begin()->first};
    registers.set(roles.stack_pointer, stack_start);
    registers.set(roles.frame_pointer, frame_pointer);

    const Bytes bytes = {reinterpret_cast<const uint8_t*>(stack.data()), 8 * stack.size()};
    return walk_stack(roles, registers, {stack_start, bytes, is_cut}, *this);
  }
};

constexpr UnwindRule entry = UnwindRule::stop(StackEnd::complete);

constexpr UnwindRule from(RuleKind kind, int32_t cfa_offset, int16_t frame_pointer_slot = 0) {
  return {.kind = kind,
          .frame_pointer_slot = frame_pointer_slot,
          .return_address_slot = -1,
          .cfa_offset = cfa_offset};
}

TEST(Walker, SaysWhetherTheCopyOrTheStackEnded) {
  FakeCode code = {{{0x100, from(RuleKind::from_stack_pointer, 16)}}};

  EXPECT_EQ(code.walk(x86_64::register_roles, 0, {0}, true), StackEnd::stack_copy_too_small);
  EXPECT_EQ(code.walk(x86_64::register_roles, 0, {0}, false), StackEnd::stack_not_captured);
}

TEST(Walker, AZeroedReturnAddressIsNotTheEntry) {
  FakeCode code = {{{0x100, from(RuleKind::from_stack_pointer, 8)}}};

  EXPECT_EQ(code.walk(x86_64::register_roles, 0, {0}), StackEnd::outside_code);
  EXPECT_THAT(code.frames, ElementsAre(0x100));
  EXPECT_EQ(lookup_address(RuntimeAddress{0}, AddressRole::return_address).value, 0U);
}

TEST(Walker, AFramePointerThatAnEpilogueHasPoppedStaysInItsRegister) {
  FakeCode code = {{{0x100, from(RuleKind::from_stack_pointer, 8, -2)},
                    {0x200, from(RuleKind::from_frame_pointer, 16, -2)},
                    {0x300, entry}}};

  EXPECT_EQ(code.walk(x86_64::register_roles, stack_start + 8, {0x200, 0, 0x300}),
            StackEnd::complete);
  EXPECT_THAT(code.frames, ElementsAre(0x100, 0x1ff, 0x2ff));
}

TEST(Walker, AFrameRecordThatPointsToItselfEndsTheWalk) {
  FakeCode code = {{{0x100, UnwindRule::frame_record()}}};

  EXPECT_EQ(code.walk(x86_64::register_roles, stack_start, {stack_start, 0x100}),
            StackEnd::no_unwind_table);
  EXPECT_EQ(code.frames.size(), 2U);
}

TEST(Walker, StopsAtTheDepthLimit) {
  FakeCode code = {{{0x100, from(RuleKind::from_stack_pointer, 8)}}};

  EXPECT_EQ(code.walk(x86_64::register_roles, 0, std::vector<uint64_t>(10000, 0x100)),
            StackEnd::depth_limit);
  EXPECT_EQ(code.frames.size(), most_frames);
}

TEST(Walker, Aarch64SignalFrameRestoresTheInterruptedRegisters) {
  // From the kernel's struct rt_sigframe: x0 is at byte 312.
  std::vector<uint64_t> stack(80);
  stack[39 + 30] = 0x00ab'0000'0000'0300;
  stack[39 + 31] = stack_start + 8 * stack.size();
  stack[39 + 32] = 0x200;

  FakeCode code = {{{0x100, {.kind = RuleKind::signal_context}},
                    {0x200, {.kind = RuleKind::from_stack_pointer}},
                    {0x300, entry}}};

  EXPECT_EQ(code.walk(aarch64::register_roles, 0, stack), StackEnd::complete);
  EXPECT_THAT(code.frames, ElementsAre(0x100, 0x200, 0x2ff));
}

TEST(Walker, FindsEveryFrameOfARandomStack) {
  std::mt19937 random(1);

  for (int round = 0; round < 200; ++round) {
    FakeCode code;
    std::vector<uint64_t> stack;
    std::vector<uint64_t> expected = {0x100};
    uint64_t frame_pointer = 0;
    std::optional<size_t> last_record;

    for (uint64_t address = 0x100; address < 0x100 * (2 + random() % 30); address += 0x100) {
      const size_t locals = random() % 5;
      stack.resize(stack.size() + locals, 0xdead);

      if (random() % 2 == 0) {
        code.rules[address] = from(RuleKind::from_stack_pointer, 8 * (locals + 1));
      } else {
        code.rules[address] = from(RuleKind::from_frame_pointer, 16, -2);
        (last_record ? stack[*last_record] : frame_pointer) = stack_start + 8 * stack.size();
        last_record = stack.size();
        stack.push_back(0);
      }
      stack.push_back(address + 0x100);
      expected.push_back(address + 0xff);
    }
    code.rules[stack.back()] = entry;

    EXPECT_EQ(code.walk(x86_64::register_roles, frame_pointer, stack), StackEnd::complete);
    EXPECT_EQ(code.frames, expected);
  }
}

}  // namespace
}  // namespace hotlens
