#include "sources/jfr/cursor.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "core/jfr/encoder.h"

namespace hotlens::jfr {
namespace {

// Of every length from one byte to nine.
std::vector<uint64_t> any_integers() {
  const auto shifted = [](uint64_t bits, uint8_t shift) {
    return (bits | 1ULL << 63) >> shift % 64;
  };
  return *rc::gen::container<std::vector<uint64_t>>(
      rc::gen::apply(shifted, rc::gen::arbitrary<uint64_t>(), rc::gen::arbitrary<uint8_t>()));
}

Encoder encode(const std::vector<uint64_t>& values) {
  Encoder encoder;
  for (const uint64_t value : values) {
    encoder.put_long(value);
  }
  return encoder;
}

TEST(JfrCursor, ReadsTheIntegersThatTheAgentWrites) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<uint64_t> values = any_integers();
    const Encoder encoder = encode(values);

    Cursor cursor(as_bytes(encoder.bytes()));
    for (const uint64_t value : values) {
      RC_ASSERT(cursor.read_integer() == value);
    }
    RC_ASSERT_THROWS_AS(cursor.read_integer(), Damage);
  }));
}

TEST(JfrCursor, SkippingEndsWhereReadingDoes) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<uint64_t> values = any_integers();
    const Encoder encoder = encode(values);
    Cursor reading(as_bytes(encoder.bytes()));

    for (size_t count = 1; count <= values.size(); ++count) {
      Cursor skipping(as_bytes(encoder.bytes()));
      skipping.skip_integers(count);
      reading.read_integer();
      RC_ASSERT(skipping.position() == reading.position());
    }
  }));
}

TEST(JfrCursor, PeeksAtTheBytesOfIntegersThatFitAWord) {
  const Cursor cursor(as_bytes("\x81\x02\x03\x84\x85\x06\x87\x88\x09"));

  EXPECT_EQ(cursor.peek_integers(2).value_or(Cursor::Packed()).bytes, 0x030281U);
  EXPECT_EQ(cursor.peek_integers(3).value_or(Cursor::Packed()).size, 6U);
  EXPECT_FALSE(cursor.peek_integers(4));
}

TEST(JfrCursor, JoinsTheSurrogatesOfJavasUtf8) {
  Encoder encoder;
  encoder.put_string("a\xED\xA0\xB5\xED\xB0\x80z\xED\x95\x9C");

  EXPECT_EQ(Cursor(as_bytes(encoder.bytes())).read_string().text, "a\U0001D400z\uD55C");
}

TEST(JfrCursor, RefusesACountThatTheBytesCannotHold) {
  EXPECT_THROW(Cursor(as_bytes("\x04\xFF\xFF\xFF\x7Fxy")).read_string(), Damage);
}

}  // namespace
}  // namespace hotlens::jfr
