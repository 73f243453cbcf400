#include "agent/labels/label_blocks.h"

#include <gtest/gtest.h>

#include <thread>

namespace hotlens::agent {
namespace {

constexpr uint32_t capacity = 96;

std::u16string label(char16_t key, std::u16string_view value) {
  return std::u16string{key, static_cast<char16_t>(value.size())}.append(value);
}

void show(LabelBlock& block, const std::u16string& log) {
  block.state = log.copy(block.logs(), block.capacity);
}

class LabelBlocksTest : public testing::Test {
 protected:
  // The token tells whether the block is unused.
  LabelBlock& open(int64_t thread, bool& is_unused, LabelBlock* previous = nullptr) {
    return blocks.open(
        thread, previous != nullptr ? 2 * capacity : capacity, previous,
        [&](LabelBlock&) { return &is_unused; },
        [](void* flag) { return *static_cast<bool*>(flag); });
  }

  std::u16string read(int64_t thread) {
    const std::string copy = copy_labels(entries, blocks.intern_labels_of(thread, entries));
    return {reinterpret_cast<const char16_t*>(copy.data()), copy.size() / 2};
  }

  InternTable entries{1 << 20};
  LabelBlocks blocks;
  bool in_use = false;
  bool unused = true;
};

TEST_F(LabelBlocksTest, TheLatestLabelOfEachKeyCountsAndAnEmptyOneRemovesIt) {
  show(open(7, in_use), label(2, u"old") + label(1, u"gone") + label(2, u"new") + label(1, u"") +
                            label(0, u"first"));

  EXPECT_EQ(read(7), label(0, u"first") + label(2, u"new"));
  EXPECT_EQ(blocks.intern_labels_of(8, entries), 0);
}

TEST_F(LabelBlocksTest, LabelsStayWhileABlockIsOutgrownAndTakenBack) {
  LabelBlock& small = open(7, unused);
  show(small, label(1, u"kept"));
  open(7, in_use, &small);
  open(8, in_use);

  EXPECT_EQ(read(7), label(1, u"kept"));
  EXPECT_EQ(read(8), u"");
}

TEST_F(LabelBlocksTest, EndedThreadsCostNoMemory) {
  for (int64_t thread = 1; thread < 100'000; ++thread) {
    show(open(thread, thread <= 100 ? in_use : unused), label(1, u"x"));
  }

  EXPECT_LT(blocks.block_count(), 300);
  EXPECT_EQ(read(100), label(1, u"x"));
  EXPECT_EQ(read(101), u"");
}

TEST_F(LabelBlocksTest, ACopyOutlivesItsTableAndAFullTableIsTold) {
  show(open(7, in_use), label(1, u"value"));
  const std::string copy = copy_labels(entries, blocks.intern_labels_of(7, entries));

  InternTable next(4096);
  EXPECT_EQ(copy_labels(next, intern_labels(next, copy)), copy);

  next.clear();
  next.intern(EntryType::text, as_bytes(std::string(4096, 'x')));
  EXPECT_EQ(intern_labels(next, copy), unstored_labels);
}

TEST_F(LabelBlocksTest, AThreadReadsItsLabelsWhileOthersComeAndGo) {
  show(open(1, in_use), label(1, u"mine"));
  std::atomic<bool> is_done = false;

  // All in the same bucket.
  std::thread others([&] {
    for (int64_t round = 1; round < 20'000; ++round) {
      show(open(1 + (round << 16), unused), label(1, u"theirs"));
    }
    is_done = true;
  });

  while (!is_done) {
    EXPECT_EQ(read(1), label(1, u"mine"));
  }
  others.join();
}

}  // namespace
}  // namespace hotlens::agent
