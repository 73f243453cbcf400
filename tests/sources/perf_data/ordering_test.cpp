#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "sources/perf_data/address_space.h"
#include "sources/perf_data/block_store.h"
#include "sources/perf_data/record_queue.h"

namespace hotlens::perf_data {
namespace {

constexpr uint64_t space_size = 200;

// What each address of a small space maps to: its code and its offset.
using Contents = std::map<uint64_t, std::pair<CodeId, uint64_t>>;

Contents contents_of(const AddressSpace& space) {
  Contents contents;

  for (uint64_t address = 0; address < space_size; ++address) {
    if (const Mapping* mapping = space.find({address})) {
      contents[address] = {mapping->code, mapping->offset_of({address}).value};
    }
  }
  return contents;
}

TEST(AddressSpace, EveryCopyKeepsTheMappingsOfItsMoment) {
  std::mt19937 random(1);
  std::vector<std::pair<AddressSpace, Contents>> history(1);

  for (CodeId code = 1; code < 500; ++code) {
    auto [space, contents] =
        history[history.size() - 1 - random() % std::min<size_t>(history.size(), 3)];
    const uint64_t start = random() % (space_size - 40);
    const Mapping mapping = {{{start}, {start + random() % 40}}, {random() % 1000}, code};
    const bool is_data = random() % 4 == 0;

    is_data ? space.unmap(mapping.range) : space.map(mapping);
    for (uint64_t address = start; address < mapping.range.end.value; ++address) {
      contents[address] = {code, mapping.offset_of({address}).value};
      contents.erase(is_data ? address : space_size);
    }
    history.emplace_back(space, contents);
  }

  for (const auto& [space, contents] : history) {
    EXPECT_EQ(contents_of(space), contents);
  }
}

TEST(RecordQueue, RecordsFromManyBuffersLeaveInTimeOrder) {
  std::mt19937 random(1);
  std::vector<std::deque<uint64_t>> buffers(5);
  std::vector<uint64_t> pushed;
  std::vector<uint64_t> taken;
  RecordQueue queue;

  const auto take = [&](std::span<const QueuedRecord> records) {
    for (const QueuedRecord& record : records) {
      taken.push_back(record.record.position.offset);
    }
  };

  // As perf does, empty each buffer in turn while all go on filling.
  uint64_t time = 0;
  for (size_t turn = 0; turn < 1000; ++turn) {
    for (unsigned count = random() % 10; count > 0; --count) {
      buffers[random() % buffers.size()].push_back(++time);
    }
    for (auto& buffer = buffers[turn % buffers.size()]; !buffer.empty(); buffer.pop_front()) {
      queue.push({buffer.front(), {.position = {.offset = buffer.front()}}});
      pushed.push_back(buffer.front());
    }
    if ((turn + 1) % buffers.size() == 0) {
      take(queue.end_round());
    }
  }

  EXPECT_GT(taken.size(), pushed.size() - 100);
  take(queue.take_all());
  std::ranges::sort(pushed);
  EXPECT_EQ(taken, pushed);
}

TEST(BlockStore, BlocksBeyondTheBudgetKeepTheirAddressAndContent) {
  BlockStore store(BlockStore::block_size);
  std::vector<Bytes> held;

  for (uint8_t number = 1; number <= 4; ++number) {
    Pages buffer = store.take_buffer();
    std::ranges::fill(buffer.bytes(), number);
    held.emplace_back(buffer.bytes());

    store.note_queued(number);
    store.hold_buffer(std::move(buffer));
  }
  store.release_before(3);

  EXPECT_EQ(std::ranges::count(held[2], 3), BlockStore::block_size);
  EXPECT_EQ(std::ranges::count(held[3], 4), BlockStore::block_size);
}

}  // namespace
}  // namespace hotlens::perf_data
