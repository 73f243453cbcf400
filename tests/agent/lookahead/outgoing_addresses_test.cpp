#include "agent/lookahead/outgoing_addresses.h"

#include <gmock/gmock.h>

#include "agent/storage/entries.h"

namespace hotlens::agent {
namespace {

using testing::UnorderedElementsAre;

std::vector<uint64_t> outgoing(Architecture architecture, Bytes code) {
  std::vector<uint64_t> found;
  find_outgoing_addresses(architecture, {0x10000}, code,
                          [&](uint64_t address) { found.push_back(address); });
  return found;
}

TEST(OutgoingAddressesTest, FindsTheCallsAndJumpsOfX86) {
  const std::vector<uint8_t> code = {0x0f, 0x85, 0xfa, 0xef, 0xff, 0xff,  // jne 0xf000
                                     0xe8, 0xf5, 0x0f, 0x00, 0x00,        // call 0x11000
                                     0xe9, 0xf0, 0xff, 0xff, 0xff,        // jmp 0x10000
                                     0x49, 0xba, 0x44, 0x33, 0x22, 0x11,
                                     0x00, 0x7f, 0x00, 0x00,  // movabs r10
                                     0x41, 0xff, 0xd2,        // call r10
                                     0xe8, 0x00};             // Cut short.

  EXPECT_THAT(outgoing(Architecture::x86_64, code),
              UnorderedElementsAre(0xf000, 0x11000, 0x7f0011223344));
}

TEST(OutgoingAddressesTest, FindsTheCallsAndJumpsOfAArch64) {
  const std::vector<uint32_t> code = {
      0x97fffc00,                                      // bl 0xf000
      0xd2866888, 0xf2a22448, 0xf2cfe008, 0xd63f0100,  // movz, movk, movk, blr
      0xd0000008, 0x91004108, 0xd61f0100,              // adrp 0x12000, add 0x10, br
      0x58000048, 0xd61f0100, 0x00054320, 0x00000000,  // ldr, br, and the literal
  };

  EXPECT_THAT(outgoing(Architecture::aarch64, bytes_of<uint32_t>(code)),
              UnorderedElementsAre(0xf000, 0x7f0011223344, 0x12010, 0x54320));
}

}  // namespace
}  // namespace hotlens::agent
