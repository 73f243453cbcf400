#include "support/text.h"

#include <gtest/gtest.h>

#include "support/terminal.h"

namespace hotlens {
namespace {

TEST(Text, RoundingNeverGivesAMisleadingFigure) {
  EXPECT_EQ(format_duration(999'600), "1.00 ms");
  EXPECT_EQ(format_duration(12'345'678'901), "12.3 s");
  EXPECT_EQ(format_share(0.9999), "99.9%");
  EXPECT_EQ(format_share(0.0001), "<0.1%");
  EXPECT_EQ(format_count(1'234'567), "1,234,567");
}

TEST(Text, DurationsAreReadAsPeopleTypeThem) {
  EXPECT_EQ(parse_duration("1.5"), 1'500'000'000U);
  EXPECT_EQ(parse_duration(" 20 ms "), 20'000'000U);

  for (const char* text : {"", "-1s", "1h30", "nan", "1e30"}) {
    EXPECT_FALSE(parse_duration(text)) << text;
  }
}

TEST(Terminal, OnlyPlainTextReachesTheTerminal) {
  EXPECT_EQ(printable("größe 日本"), "größe 日本");
  EXPECT_EQ(printable("a\x1b[2J\n\xff"), R"(a\x1b[2J\x0a\xff)");
  EXPECT_EQ(printable("\xc2\x9b"), R"(\xc2\x9b)");
}

TEST(Terminal, ShortenedTextFitsItsCellsAndKeepsItsEnd) {
  EXPECT_EQ(shorten_to_width("namespace::function", 13), "name…function");

  for (size_t width = 1; width < 12; ++width) {
    EXPECT_LE(display_width(shorten_to_width("日本語a日本語", width)), width);
  }
}

}  // namespace
}  // namespace hotlens
