#include "agent/storage/storage.h"

#include <gtest/gtest.h>

#include <thread>

#include "agent/storage/lossy_cache.h"
#include "agent/storage/trace.h"

namespace hotlens::agent {
namespace {

constexpr uint32_t thread_count = 4;

template <typename Body>
std::vector<std::jthread> start_threads(Body body) {
  std::vector<std::jthread> threads;
  for (uint32_t number = 0; number < thread_count; ++number) {
    threads.emplace_back(body, number);
  }
  return threads;
}

// The stack that belongs to a sample's time.
std::string stack_for(uint64_t time) {
  return std::string(8 + time % 200, static_cast<char>('a' + time % 977 % 26));
}

TEST(InternTableTest, GivesOneIdToEqualContentsOfOneType) {
  InternTable table(1 << 16);
  const EntryId id = table.intern(EntryType::text, as_bytes("name"));

  EXPECT_EQ(as_text(table[id]), "name");
  EXPECT_EQ(table.intern(EntryType::text, as_bytes("name")), id);
  EXPECT_NE(table.intern(EntryType::stack, as_bytes("name")), id);
  EXPECT_NE(table.intern(EntryType::text, as_bytes("names")), id);
}

TEST(InternTableTest, StillFindsItsEntriesWhenFull) {
  InternTable table(4096);
  const EntryId first = table.intern(EntryType::text, as_bytes("first"));

  EXPECT_EQ(table.intern(EntryType::text, as_bytes(std::string(4096, 'x'))), 0);
  EXPECT_EQ(table.intern(EntryType::text, as_bytes("first")), first);
}

TEST(InternTableTest, ThreadsAgreeOnIds) {
  InternTable table(1 << 22);
  std::array<std::vector<EntryId>, thread_count> ids;

  start_threads([&](uint32_t number) {
    for (int value = 0; value < 20000; ++value) {
      ids[number].push_back(table.intern(EntryType::text, as_bytes(std::to_string(value))));
    }
  });

  for (const auto& its_ids : ids) {
    EXPECT_EQ(its_ids, ids[0]);
  }
}

TEST(StorageTest, SwapsWithoutLosingOrCorruptingASample) {
  constexpr uint64_t samples_per_thread = 50000;
  Bell bell;
  Storage storage(1 << 20, bell);
  std::atomic<uint32_t> running = thread_count;

  const auto threads = start_threads([&](uint32_t number) {
    for (uint64_t time = 1; time <= samples_per_thread; ++time) {
      const Storage::Lease lease(storage);
      InternTable& entries = lease.generation().entries;
      lease.record({time, number, entries.intern(EntryType::stack, as_bytes(stack_for(time)))});
    }
    --running;
  });

  uint64_t read = 0;
  std::array<uint64_t, thread_count> last_times = {};
  const auto drain = [&](Generation& generation) {
    for (; const Sample* sample = generation.samples.read_next(); ++read) {
      ASSERT_EQ(as_text(generation.entries[sample->stack]), stack_for(sample->time_ns));
      ASSERT_LT(std::exchange(last_times[sample->thread], sample->time_ns), sample->time_ns);
    }
  };

  while (running != 0) {
    drain(storage.current());
    storage.swap(drain);
  }
  storage.swap(drain);

  EXPECT_GT(read, 0);
  EXPECT_EQ(read + storage.counters().take(Counter::storage_full),
            thread_count * samples_per_thread);
}

TEST(StorageTest, AsksForASwapLongBeforeItCountsAnOverflow) {
  Bell bell;
  Storage storage(1 << 20, bell);
  const Storage::Lease lease(storage);

  while (!storage.wants_swap()) {
    lease.record({.stack = 1});
  }
  bell.wait_until(UINT64_MAX / 2);
  EXPECT_EQ(storage.counters().take(Counter::storage_full), 0);

  for (int count = 0; count < 1 << 16; ++count) {
    lease.record({.stack = 1, .weight = 2});
  }
  EXPECT_GT(storage.counters().take(Counter::storage_full), 1 << 16);
}

TEST(TraceTest, HasNoStackIfAFrameFoundNoRoom) {
  Generation generation(4096);
  const auto workspace = std::make_unique<Workspace>();
  Trace trace(generation, *workspace, 8);

  const Scope scope = {trace.intern_method({.name = std::string(5000, 'x')}), 0};
  trace.add(trace.intern_frame({.kind = FrameKind::interpreted}, {&scope, 1}));
  EXPECT_EQ(trace.intern_stack(), 0);
}

TEST(LossyCacheTest, NeverGivesATornValue) {
  using Value = std::array<uint64_t, 4>;
  LossyCache<Value, 1> cache;
  std::atomic<uint64_t> hits = 0;

  start_threads([&](uint64_t number) {
    for (uint64_t round = 0; round < 50000; ++round) {
      cache.store(round % 3, 7, {number, number, round % 3, number});

      if (const auto found = cache.find(round % 3, 7)) {
        const uint64_t writer = found->front();
        ASSERT_EQ(*found, (Value{writer, writer, round % 3, writer}));
        ++hits;
      }
    }
  });

  EXPECT_GT(hits, 0);
  EXPECT_FALSE(cache.find(0, 8));
}

TEST(MethodDescriptionTest, FindsLinesInATableThatIsOutOfOrder) {
  const std::array<LineStart, 3> lines = {{{10, 7}, {2, 5}, {20, 6}}};
  std::vector<uint8_t> buffer(largest_method_entry);
  const auto method =
      MethodDescription::decode(MethodDescription{"a/B", "run", "()V", 1, lines}.encode(buffer));

  EXPECT_EQ(method.class_name, "a/B");
  EXPECT_EQ(method.line_at(1), unknown_position);
  EXPECT_EQ(method.line_at(9), 5);
  EXPECT_EQ(method.line_at(10), 7);
  EXPECT_EQ(method.line_at(99), 6);
}

}  // namespace
}  // namespace hotlens::agent
