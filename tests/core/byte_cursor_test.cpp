#include "core/byte_cursor.h"

#include <gtest/gtest.h>

#include <vector>

namespace hotlens {
namespace {

TEST(ByteCursor, ReadsTheLeb128ExamplesOfTheDwarfStandard) {
  const std::vector<uint8_t> bytes = {0xb9, 0x64, 0x80, 0x7f, 0x7e};
  ByteCursor cursor(bytes);

  EXPECT_EQ(cursor.read_uleb128(), 12857U);
  EXPECT_EQ(cursor.read_sleb128(), -128);
  EXPECT_EQ(cursor.read_sleb128(), -2);
  EXPECT_TRUE(cursor.ok());
}

TEST(ByteCursor, FailsForGoodAfterAReadPastTheEnd) {
  const std::vector<uint8_t> bytes = {1, 2, 3};
  ByteCursor cursor(bytes);

  EXPECT_EQ(cursor.read<uint32_t>(), 0U);
  cursor.seek(0);
  EXPECT_EQ(cursor.read<uint8_t>(), 0U);
  EXPECT_FALSE(cursor.ok());
}

TEST(ByteCursor, RefusesAnArrayWhoseSizeOverflows) {
  const std::vector<uint8_t> bytes(16);
  ByteCursor cursor(bytes);

  EXPECT_TRUE(cursor.take_array((uint64_t{1} << 61) + 1, 8).empty());
  EXPECT_FALSE(cursor.ok());
}

}  // namespace
}  // namespace hotlens
