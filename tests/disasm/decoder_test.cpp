#include "disasm/decoder.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "disasm/hex_code.h"

namespace hotlens {
namespace {

using testing::ElementsAre;

std::vector<std::string> texts_of(const std::vector<Instruction>& instructions) {
  std::vector<std::string> texts(instructions.size());
  std::ranges::transform(instructions, texts.begin(), &Instruction::text);
  return texts;
}

TEST(X86Decoder, SpellsBothSyntaxesAsCompilersDo) {
  const char* code = "0fb607 4863c2 ffd0 7ff6 f0480fb10e 0f95c0 ff07";

  EXPECT_THAT(texts_of(decode_x86(code)),
              ElementsAre("movzx eax, byte ptr [rdi]", "movsxd rax, edx", "call rax", "jg 0x1000",
                          "lock cmpxchg qword ptr [rsi], rcx", "setne al", "inc dword ptr [rdi]"));
  EXPECT_THAT(texts_of(decode_x86(code, Syntax::att)),
              ElementsAre("movzbl (%rdi), %eax", "movslq %edx, %rax", "call *%rax", "jg 0x1000",
                          "lock cmpxchg %rcx, (%rsi)", "setne %al", "incl (%rdi)"));
}

TEST(X86Decoder, GivesAttMnemonicsTheSuffixesThatAnAssemblerKnows) {
  EXPECT_THAT(texts_of(decode_x86("f20f1007 db2f df2f 4898", Syntax::att)),
              ElementsAre("movsd (%rdi), %xmm0", "fldt (%rdi)", "fildll (%rdi)", "cltq"));
}

TEST(X86Decoder, KnowsAvx512WithMasksAndBroadcasts) {
  EXPECT_THAT(texts_of(decode_x86("62f275d9b807 62f3754825c296 c4e1fb92c8")),
              ElementsAre("vfmadd231ps zmm0 {k1} {z}, zmm1, dword ptr [rdi] {1to16}",
                          "vpternlogd zmm0, zmm1, zmm2, 0x96", "kmovq k1, rax"));
}

TEST(X86Decoder, GoesOnAfterBytesThatDoNotDecode) {
  EXPECT_THAT(texts_of(decode_x86("06 90 e8")), ElementsAre(".byte 0x06", "nop", ".byte 0xe8"));
}

TEST(X86Decoder, FindsTargetsAndData) {
  const auto instructions = decode_x86("e8fb0f0000 488d0510000000 64488b042528000100");

  EXPECT_EQ(instructions[0].target, 0x2000);
  EXPECT_EQ(instructions[1].reference->address, 0x101c);
  EXPECT_FALSE(instructions[1].reference->is_accessed);
  EXPECT_FALSE(instructions[2].reference) << "an offset into thread-local storage";
}

TEST(Decoding, ASampledAddressBringsItBackIntoStep) {
  const std::vector<uint8_t> bytes = from_hex("eb01 b8 31c0 ffc0 c3");
  const std::vector<uint64_t> sampled = {0x1003};
  const auto decoder = make_decoder(Architecture::x86_64, Syntax::intel);

  EXPECT_THAT(texts_of(decode_all(*decoder, bytes, 0x1000, sampled)),
              ElementsAre("jmp 0x1003", ".byte 0xb8", "xor eax, eax", "inc eax", "ret"));
}

TEST(Decoding, AJumpOverALockPrefixLeavesItsInstructionWhole) {
  const std::vector<uint8_t> bytes = from_hex("7401 f0ff07");
  const std::vector<uint64_t> sampled = {0x1003};
  const auto decoder = make_decoder(Architecture::x86_64, Syntax::intel);

  EXPECT_THAT(texts_of(decode_all(*decoder, bytes, 0x1000, sampled)),
              ElementsAre("je 0x1003", "lock inc dword ptr [rdi]"));
}

TEST(Aarch64Decoder, FindsTargetsAndData) {
  // adrp x0; add x1, x0, #16; ldr x0, [x0, #8]; ldr x2, [x0, #8]; cbnz x2; bl; retaa
  const auto bytes = from_hex("000000b0 01400091 000440f9 020440f9 82ffffb5 04000094 ff0b5fd6");
  const auto instructions =
      decode_all(*make_decoder(Architecture::aarch64, Syntax::intel), bytes, 0x1000);

  EXPECT_EQ(instructions[1].text(), "add x1, x0, #0x10");
  EXPECT_EQ(instructions[1].reference->address, 0x2010);
  EXPECT_EQ(instructions[2].reference->address, 0x2008);
  EXPECT_FALSE(instructions[3].reference) << "x0 no longer holds the page";
  EXPECT_EQ(instructions[4].target, 0x1000);
  EXPECT_EQ(instructions[5].target, 0x1024);
  EXPECT_EQ(instructions[5].flow, Flow::call);
  EXPECT_EQ(instructions[6].flow, Flow::leave);
}

TEST(Decoding, CoversEveryByteOnce) {
  EXPECT_TRUE(rc::check([](const std::vector<uint8_t>& bytes, bool is_arm, uint8_t sampled) {
    const auto decoder =
        make_decoder(is_arm ? Architecture::aarch64 : Architecture::x86_64, Syntax::att);
    const std::vector<uint64_t> known_starts = {sampled};

    uint64_t next = 0;
    for (const Instruction& instruction : decode_all(*decoder, bytes, 0, known_starts)) {
      RC_ASSERT(instruction.address == next && !instruction.mnemonic.empty());
      next = instruction.end();
    }
    RC_ASSERT(next == bytes.size());
  }));
}

}  // namespace
}  // namespace hotlens
