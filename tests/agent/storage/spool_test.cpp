#include "agent/storage/spool.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <thread>

namespace hotlens::agent {
namespace {

bool send(Spool& spool, size_t size, uint8_t value) {
  const std::span<uint8_t> record = spool.reserve(size);
  if (!record.empty()) {
    std::ranges::fill(record, value);
    spool.publish(record);
  }
  return !record.empty();
}

TEST(SpoolTest, RefusesWhenFullAndUsesItsMemoryAgain) {
  Spool spool(4096);
  EXPECT_TRUE(send(spool, 3000, 1));
  EXPECT_FALSE(send(spool, 3000, 2));
  EXPECT_EQ(spool.unread_bytes(), 3000);

  spool.drain([](Bytes record) { EXPECT_EQ(record.front(), 1); });
  EXPECT_EQ(spool.unread_bytes(), 0);
  EXPECT_TRUE(send(spool, 3000, 2));
}

TEST(SpoolTest, KeepsARecordThatIsStillBeingWritten) {
  Spool spool(4096);
  const std::span<uint8_t> slow = spool.reserve(8);
  std::ranges::fill(slow, 7);
  spool.drain([](Bytes /*record*/) { ADD_FAILURE(); });

  send(spool, 8, 1);
  spool.publish(slow);

  unsigned sum = 0;
  spool.drain([&](Bytes record) { sum += record.front(); });
  EXPECT_EQ(sum, 8);
}

TEST(SpoolTest, DeliversEveryRecordOfManyThreadsWhole) {
  constexpr size_t threads = 4;
  constexpr size_t records = 2000;
  Spool spool(64 << 10);
  std::vector<std::jthread> senders;

  for (size_t thread = 0; thread < threads; ++thread) {
    senders.emplace_back([&spool] {
      for (size_t index = 0; index < records; ++index) {
        while (!send(spool, 1 + index % 200, 1 + index % 200)) {
          std::this_thread::yield();
        }
      }
    });
  }

  for (size_t received = 0; received < threads * records; std::this_thread::yield()) {
    spool.drain([&](Bytes record) {
      EXPECT_EQ(std::ranges::count(record, record.size()), record.size());
      ++received;
    });
  }
}

}  // namespace
}  // namespace hotlens::agent
