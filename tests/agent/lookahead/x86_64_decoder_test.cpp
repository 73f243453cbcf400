#include "agent/lookahead/x86_64_decoder.h"

#include <Zydis/Zydis.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace hotlens::agent {
namespace {

bool is_emitted_by_no_jit(const ZydisDecodedInstruction& instruction) {
  const ZydisISAExt extension = instruction.meta.isa_ext;
  return instruction.encoding == ZYDIS_INSTRUCTION_ENCODING_XOP ||
         instruction.encoding == ZYDIS_INSTRUCTION_ENCODING_MVEX ||
         (instruction.attributes & ZYDIS_ATTRIB_IS_PRIVILEGED) != 0 ||
         extension == ZYDIS_ISA_EXT_SSE4A || extension == ZYDIS_ISA_EXT_PADLOCK ||
         extension == ZYDIS_ISA_EXT_SMX || extension == ZYDIS_ISA_EXT_KNC ||
         extension == ZYDIS_ISA_EXT_KNCE || extension == ZYDIS_ISA_EXT_KNCV;
}

TEST(X86DecoderTest, AgreesWithZydisOnLengths) {
  ZydisDecoder zydis;
  ZydisDecoderInit(&zydis, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);

  // The escapes are too rare among random bytes.
  constexpr std::array<uint8_t, 8> leads = {0x0f, 0x48, 0x66, 0xc4, 0xc5, 0x62, 0xf3, 0x67};
  std::mt19937 random(1);
  std::array<uint8_t, 15> code = {};
  int compared = 0;

  for (int round = 0; round < 200000; ++round) {
    std::ranges::generate(code, [&] { return static_cast<uint8_t>(random()); });
    std::generate_n(code.begin(), round % 3, [&] { return leads[random() % leads.size()]; });

    ZydisDecodedInstruction expected;
    if (ZYAN_SUCCESS(
            ZydisDecoderDecodeInstruction(&zydis, nullptr, code.data(), code.size(), &expected)) &&
        !is_emitted_by_no_jit(expected)) {
      ASSERT_EQ(decode_x86_64(code).value_or(X86Instruction()).size, expected.length)
          << ZydisMnemonicGetString(expected.mnemonic) << testing::PrintToString(code);
      ++compared;
    }
  }
  EXPECT_GT(compared, 80000);
}

TEST(X86DecoderTest, RefusesAnInstructionThatIsCutShort) {
  const std::array<uint8_t, 4> call = {0xe8, 0, 0, 0};
  EXPECT_FALSE(decode_x86_64(call));
}

}  // namespace
}  // namespace hotlens::agent
