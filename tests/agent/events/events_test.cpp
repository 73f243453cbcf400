#include <gtest/gtest.h>

#include <thread>

#include "agent/events/inventory.h"
#include "agent/events/lottery.h"
#include "agent/events/throttle.h"
#include "agent/storage/event_detail.h"
#include "agent/storage/trace.h"

namespace hotlens::agent {
namespace {

TEST(LotteryTest, IsFairToEachPlaceInAPatternThatRepeats) {
  Lottery lottery;
  lottery.set_interval(4096);

  for (const size_t period : {1, 2, 3, 8, 13, 64}) {
    std::vector<double> estimates(period);
    for (size_t call = 0; call < 100'000 * period; ++call) {
      const uint64_t amount = 64 << call % period % 8;
      estimates[call % period] += lottery.draws(amount) ? lottery.scale_of(amount) : 0;
    }

    for (const double calls : estimates) {
      EXPECT_NEAR(calls, 100'000, 2'000) << period;
    }
  }
}

TEST(ThrottleTest, KeepsToItsRateAndToTheTotalOfEachGroup) {
  constexpr uint64_t samples_a_second = 20'000;
  constexpr uint64_t seconds = 5;
  Throttle throttle(0);
  std::array<double, 2> estimates = {};
  uint64_t kept_after_first_second = 0;

  for (uint64_t index = 0; index < seconds * samples_a_second; ++index) {
    throttle.adapt(index * 1'000'000'000 / samples_a_second);
    const size_t group = index % 10 == 0 ? 1 : 0;
    const double scale = throttle.scale_of(1000, group);

    estimates[group] += scale;
    kept_after_first_second += index >= samples_a_second && scale != 0 ? 1 : 0;
  }

  EXPECT_NEAR(kept_after_first_second, (seconds - 1) * Throttle::samples_a_second, 20);
  EXPECT_NEAR(estimates[0], 90'000, 400);
  EXPECT_NEAR(estimates[1], 10'000, 400);
}

TEST(ThrottleTest, DropsNothingAfterAQuietSecond) {
  Throttle throttle(0);
  for (int index = 0; index < 10'000; ++index) {
    throttle.scale_of(1000, 0);
  }
  throttle.adapt(1'000'000'000);
  throttle.adapt(2'000'000'000);

  EXPECT_EQ(throttle.scale_of(1, 0), 1);
}

TEST(LotteryTest, DrawsEveryCallOfSomeAmountAtIntervalZero) {
  Lottery lottery;
  lottery.set_interval(0);

  EXPECT_TRUE(lottery.draws(1));
  EXPECT_FALSE(lottery.draws(0));
  EXPECT_EQ(lottery.scale_of(1), 1);
}

TEST(HoldingsTest, ThinningKeepsTheTotalAndTheHeaviest) {
  std::mt19937_64 random(1);

  for (int round = 0; round < 50; ++round) {
    Holdings holdings = {{0, {.size = uint64_t{1} << 40}}};
    double total = 0;
    for (uint64_t key = 1; key < 1000; ++key) {
      total += static_cast<double>(holdings[key].size = 1 + random() % (1 << random() % 20));
    }

    for (const uint64_t key : thin_out(holdings, 500, random)) {
      holdings.erase(key);
    }
    EXPECT_NEAR(holdings.size(), 500, 1);
    EXPECT_EQ(holdings.extract(0).mapped().scale, 1);

    double kept = 0;
    for (const auto& [key, holding] : holdings) {
      kept += holding.bytes();
    }
    EXPECT_NEAR(kept, total, total / 1000);
  }
}

class InventoryTest : public testing::Test {
 protected:
  static constexpr size_t limit = 16 << 20;

  // Its one method is named after its size.
  void add(uint64_t key, uint64_t size, Workspace& workspace) {
    const Storage::Lease lease(storage);
    Trace trace(lease.generation(), workspace, 8);
    const std::string name = std::to_string(size);
    const Scope scope = {trace.intern_method({.name = name}), 0};
    trace.add(trace.intern_frame({.kind = FrameKind::c1}, {&scope, 1}));

    const EventDetail detail = {.subject = trace.intern_text("malloc")};
    const Sample sample = {
        .thread = thread, .stack = trace.intern_stack(), .detail = detail.store(trace.entries())};
    inventory.add(key, {.sample = sample, .generation = trace.generation(), .size = size});
  }

  void add(uint64_t key, uint64_t size) { add(key, size, *memory.as<Workspace>()); }

  // Ends a generation. Gives the method and the size of each item in its list.
  std::multimap<std::string, uint64_t> swap() {
    std::multimap<std::string, uint64_t> items;

    storage.swap([&](Generation& generation) {
      inventory.write_list(generation, thread);
      inventory.rescue_from(generation);

      const InternTable& entries = generation.entries;
      for (const Sample* sample = generation.samples.read_next();
           sample != nullptr && sample->kind != SampleKind::list_end;
           sample = generation.samples.read_next()) {
        const Scope scope = scopes_of(entries[entries.get<EntryId>(sample->stack)]).front();
        items.emplace(MethodDescription::decode(entries[scope.method]).name,
                      entries.get<EventDetail>(sample->detail).size);
      }
    });
    return items;
  }

  Bell bell;
  Storage storage{limit, bell};
  ThreadDirectory directory;
  uint32_t thread = directory.add(1);
  Mapping memory = Mapping::zeroed(sizeof(Workspace));
  Inventory inventory{{SampleKind::unfreed_memory}, limit, storage, directory};
};

using Items = std::multimap<std::string, uint64_t>;

TEST_F(InventoryTest, ListsAHoldingInEveryGenerationUntilItIsFreed) {
  add(1000, 10);
  add(2000, 20);
  directory.mark_ended(thread, "gone");

  for (int generation = 0; generation < 4; ++generation) {
    EXPECT_EQ(swap(), (Items{{"10", 10}, {"20", 20}}));
    directory.forget_ended();
  }
  EXPECT_EQ(directory.describe(thread).name, "gone");

  inventory.take(1000);
  EXPECT_EQ(swap(), (Items{{"20", 20}}));

  inventory.take(2000);
  directory.forget_ended();
  directory.forget_ended();
  EXPECT_EQ(directory.describe(thread).name, "");
}

TEST_F(InventoryTest, KeepsWhatIsLeftOfMappings) {
  add(1000, 100);
  add(1100, 200);
  add(1300, 300);
  swap();

  inventory.cut({1090, 1350});
  inventory.cut({1400, 1410});
  inventory.cut({1600, 1700});
  EXPECT_EQ(swap(), (Items{{"100", 90}, {"300", 50}, {"300", 190}}));
}

TEST_F(InventoryTest, LosesNothingWhileThreadsAddDuringSwaps) {
  std::atomic<int> running = 3;
  std::vector<std::jthread> threads;

  // All of it fits in one generation, however late the swaps come.
  for (uint64_t first = 0; first < 3; ++first) {
    threads.emplace_back([&, first] {
      const Mapping own = Mapping::zeroed(sizeof(Workspace));
      for (uint64_t count = 1; count <= 3'000; ++count) {
        add(first + 3 * count, count, *own.as<Workspace>());
        if (count % 15 != 0) {
          inventory.take(first + 3 * count);
        }
      }
      --running;
    });
  }

  while (running != 0) {
    for (const auto& [name, size] : swap()) {
      ASSERT_EQ(name, std::to_string(size));
    }
  }
  EXPECT_EQ(swap().size(), 600);
  EXPECT_EQ(storage.counters().take(Counter::storage_full), 0);
}

}  // namespace
}  // namespace hotlens::agent
