#include <gtest/gtest.h>

#include <vector>

#include "core/machine_code/aarch64.h"
#include "core/machine_code/x86_64.h"

namespace hotlens {
namespace {

using namespace std::string_view_literals;

UnwindRule x86_rule(std::string_view function, uint64_t offset) {
  return x86_64::rule_from_code({as_bytes(function), offset, true});
}

TEST(X86Code, APrologueIsFollowedInstructionByInstruction) {
  // endbr64; push %rbp; mov %rsp,%rbp; nop; pop %rbp; ret
  const auto function = "\xf3\x0f\x1e\xfa\x55\x48\x89\xe5\x90\x5d\xc3"sv;

  EXPECT_EQ(x86_rule(function, 4).cfa_offset, 8);
  EXPECT_EQ(x86_rule(function, 5).cfa_offset, 16);
  EXPECT_EQ(x86_rule(function, 8), UnwindRule::frame_record());
  EXPECT_EQ(x86_rule(function, 10).cfa_offset, 8);
}

TEST(X86Code, AFunctionWithoutAPrologueHasNoFramePointerToFollow) {
  EXPECT_EQ(x86_rule("\x90\x90\xc3", 1), UnwindRule::stop(StackEnd::no_unwind_table));
}

TEST(X86Code, ACallAfterALatePrologueHasAFrame) {
  // Many nops; push %rbp; mov %rsp,%rbp; call *%rax; nop
  const std::string function = std::string(100, '\x90') + "\x55\x48\x89\xe5\xff\xd0\x90";
  const auto rule_at = [&](uint64_t offset) {
    return x86_64::rule_from_code({as_bytes(function), offset, true, AddressRole::return_address});
  };

  EXPECT_EQ(rule_at(106), UnwindRule::frame_record());
  EXPECT_EQ(rule_at(90), UnwindRule::stop(StackEnd::no_unwind_table));
}

TEST(X86Code, TheInstructionsAfterCloneServeParentAndChild) {
  // nop; syscall; test %rax,%rax; jl; je; ret
  const auto function = "\x90\x0f\x05\x48\x85\xc0\x7c\x18\x74\x01\xc3"sv;

  EXPECT_EQ(x86_rule(function, 3).kind, RuleKind::after_clone);
  EXPECT_EQ(x86_rule(function, 8).kind, RuleKind::after_clone);
}

TEST(X86Code, ALazyPltCountsWhatItHasPushed) {
  const auto header = "\xff\x35\0\0\0\0\xff\x25\0\0\0\0\x0f\x1f\x40\0"sv;
  const auto entry = "\xff\x25\x10\0\0\0\x68\0\0\0\0\xe9\0\0\0\0"sv;
  const std::string plt = std::string(header).append(entry);

  EXPECT_EQ(x86_64::rule_in_plt(as_bytes(plt), 0).cfa_offset, 16);
  EXPECT_EQ(x86_64::rule_in_plt(as_bytes(plt), 6).cfa_offset, 24);
  EXPECT_EQ(x86_64::rule_in_plt(as_bytes(plt), 22).cfa_offset, 8);
  EXPECT_EQ(x86_64::rule_in_plt(as_bytes(plt), 27).cfa_offset, 16);
}

TEST(Aarch64Code, APltStubNamesItsSlot) {
  // bti c; adrp x16, +0x20000; ldr x17, [x16, #24]; add x16, x16, #24; br x17
  const std::vector<uint32_t> code = {0xd503245f, 0x90000110, 0xf9400e11, 0x91006210, 0xd61f0220};
  std::vector<PltStub> stubs;
  aarch64::find_plt_stubs({reinterpret_cast<const uint8_t*>(code.data()), 4 * code.size()},
                          {0x1600}, stubs);

  ASSERT_EQ(stubs.size(), 1U);
  EXPECT_EQ(stubs[0].range, (ElfRange{{0x1600}, {0x1614}}));
  EXPECT_EQ(stubs[0].slot.value, 0x21018U);
}

}  // namespace
}  // namespace hotlens
