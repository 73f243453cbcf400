#include "symbols/source_text.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <array>

#include "support/error.h"

namespace hotlens {
namespace {

TEST(SourceText, NumbersLinesAlikeWithAnyMixOfLineEnds) {
  EXPECT_TRUE(rc::check([](const std::vector<uint8_t>& choices, bool has_mark) {
    constexpr std::array ends = {"\n", "\r\n", "\r"};
    std::string content = has_mark ? "\xef\xbb\xbf" : "";
    for (size_t index = 0; index < choices.size(); ++index) {
      content += std::to_string(index + 1) + "\f" + ends[choices[index] % ends.size()];
    }

    const SourceText text(content);
    RC_ASSERT(text.line_count() == choices.size());
    for (uint32_t number = 1; number <= choices.size(); ++number) {
      RC_ASSERT(text.line(number) == std::to_string(number) + "\f");
    }
  }));
}

TEST(SourceText, ALastLineNeedsNoEndAndOthersAreEmpty) {
  const SourceText text("one\n\nthree");

  EXPECT_EQ(text.line(0), "");
  EXPECT_EQ(text.line(2), "");
  EXPECT_EQ(text.line(3), "three");
  EXPECT_EQ(text.line(4), "");
}

TEST(SourceText, IsConvertedOrRefused) {
  EXPECT_EQ(to_utf8("caf\xe9", "latin1"), "café");
  EXPECT_THROW(to_utf8("caf\xe9", "ascii"), Error);
  EXPECT_THROW(check_encoding("runes"), Error);
}

}  // namespace
}  // namespace hotlens
