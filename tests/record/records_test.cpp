#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "core/perf/extensions.h"
#include "record/double_filter.h"
#include "record/events/event_plan.h"
#include "record/existing_state.h"
#include "record/trimming.h"
#include "record/writing/record_encoding.h"

namespace hotlens::record {
namespace {

using perf_data::RawRecord;

RawRecord raw(const ByteBuilder& record) {
  static const std::string name = "test";
  return {record.bytes().data(), {&name}, load<perf_event_header>(record.bytes().data())};
}

perf::SampleRecord parsed(const perf_event_attr& attribute, const ByteBuilder& record) {
  perf::SampleRecord sample;
  EXPECT_EQ(raw(record).header.size, record.size());
  EXPECT_TRUE(perf::parse_sample(attribute, record.bytes(), sample));
  return sample;
}

TEST(RecordEncoding, AnInterruptedFrameIsStoredLikeAReturnAddress) {
  const std::vector<perf_data::StackFrame> frames = {{{{0xffff0010}}},
                                                     {{{0x1000}}},
                                                     {{{0x2000}, AddressRole::return_address}},
                                                     {{{0x3000}, AddressRole::instruction}}};
  ByteBuilder record;
  encode_sample({}, {frames, 1, StackEnd::no_unwind_table}, false, record);

  const perf::SampleRecord sample = parsed(stored_attribute({}), record);
  std::vector<uint64_t> chain;
  for (size_t index = 0; index < sample.call_chain.size(); ++index) {
    chain.push_back(sample.call_chain[index]);
  }

  EXPECT_EQ(chain, (std::vector<uint64_t>{PERF_CONTEXT_KERNEL, 0xffff0010, PERF_CONTEXT_USER,
                                          0x1000, 0x2000, 0x3001}));
  EXPECT_EQ(perf::decode_stack_end(sample.transaction), StackEnd::no_unwind_table);
}

TEST(RecordEncoding, AStackTooDeepForARecordSaysSo) {
  const std::vector<perf_data::StackFrame> frames(8192);
  ByteBuilder record;
  encode_sample({}, {frames}, false, record);

  EXPECT_LE(record.size(), largest_record);
  EXPECT_EQ(perf::decode_stack_end(parsed(stored_attribute({}), record).transaction),
            StackEnd::depth_limit);
}

RC_GTEST_PROP(RecordEncoding, AMappingReadsBackWithItsIdentity, (uint8_t length, bool is_hashed)) {
  const std::string path(length, 'p');
  const BuildId id(as_bytes(is_hashed ? "code0123456789abcdef" : "short id"));
  ByteBuilder record;
  encode_mmap({.range = {{0x1000}, {0x3000}}, .path = path, .build_id = id}, {.pid = 7}, record);

  const perf_data::MmapRecord mmap = perf_data::parse_mmap(raw(record));
  RC_ASSERT(record.size() % 8 == 0U);
  RC_ASSERT(mmap.path == path);
  RC_ASSERT(mmap.build_id.hex() == id.hex());
  RC_ASSERT(mmap.pid == 7);
}

RC_GTEST_PROP(Trimming, KeepsTheFilledStackAndWhetherItWasCut, (uint8_t wanted)) {
  constexpr size_t room = 128;
  const size_t filled = std::min<size_t>(wanted, room);
  const perf_event_attr attribute = {.sample_type = PERF_SAMPLE_STACK_USER};
  perf_data::EventTable events;
  events.add(bytes_of(attribute), {}, {});

  ByteBuilder record;
  record.add<perf_event_header>({PERF_RECORD_SAMPLE, 0, room + 24});
  record.add<uint64_t>(room);
  record.add_text(std::string(filled, 's') + std::string(room - filled, '?'));
  record.add<uint64_t>(filled);

  ByteBuilder trimmed;
  add_trimmed(record.bytes(), events, StackTops(), trimmed);
  const perf::SampleRecord sample = parsed(attribute, trimmed);

  RC_ASSERT(std::string(as_text(sample.stack)) == std::string(filled, 's'));
  RC_ASSERT(sample.stack_is_cut == (filled == room));
  RC_ASSERT(trimmed.size() <= filled + 32);
}

TEST(StackTops, AThreadNeverGetsTheTopOfAnother) {
  StackTops tops;
  tops.set(5, 0x7000);
  EXPECT_EQ(tops.of(5), 0x7000U);
  EXPECT_EQ(tops.of(5 + 4096), 0U);

  tops.set(5 + 4096, 0x9000);
  EXPECT_EQ(tops.of(5), 0U);
}

TEST(DoubleFilter, OneInstanceCountsForEachThreadAndCpu) {
  const perf_data::PerfEvent event = {.attribute = dummy_attribute()};
  DoubleFilter filter;
  const auto is_double = [&](int32_t tid, int32_t cpu, uint64_t id) {
    ByteBuilder record;
    encode_switch_out({.tid = tid, .id = id, .cpu = cpu}, record);
    return filter.is_double({.record = raw(record), .event = &event});
  };

  EXPECT_FALSE(is_double(1, 0, 10));
  EXPECT_TRUE(is_double(1, 0, 20));
  EXPECT_FALSE(is_double(1, 0, 10));
  EXPECT_FALSE(is_double(1, 1, 21));
  EXPECT_FALSE(is_double(2, 0, 20));
}

TEST(ProcMaps, APathKeepsItsSpaces) {
  const auto mmap =
      parse_maps_line("55d0a000-55d0c000 r-xp 00002000 fe:01 1234     /opt/my app (deleted)");

  ASSERT_TRUE(mmap && mmap->is_executable);
  EXPECT_EQ(mmap->path, "/opt/my app (deleted)");
  EXPECT_EQ(mmap->offset.value, 0x2000U);
  EXPECT_EQ(mmap->inode, 1234U);
  EXPECT_EQ(parse_maps_line("1000-2000 rwxp 00000000 00:00 0 ")->path, "//anon");
}

}  // namespace
}  // namespace hotlens::record
