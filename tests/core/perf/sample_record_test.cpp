#include "core/perf/sample_record.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace hotlens::perf {
namespace {

using WordList = std::vector<uint64_t>;

// Every field, in the order in which the kernel's perf_output_sample() writes them.
const std::vector<std::pair<uint64_t, WordList>> all_fields = {
    {PERF_SAMPLE_IDENTIFIER, {11}},
    {PERF_SAMPLE_IP, {12}},
    {PERF_SAMPLE_TID, {uint64_t{14} << 32 | 13}},
    {PERF_SAMPLE_TIME, {15}},
    {PERF_SAMPLE_ADDR, {16}},
    {PERF_SAMPLE_ID, {11}},
    {PERF_SAMPLE_STREAM_ID, {17}},
    {PERF_SAMPLE_CPU, {18}},
    {PERF_SAMPLE_PERIOD, {19}},
    {PERF_SAMPLE_READ, {2, 1, 1, 20, 11, 0, 21, 22, 0}},
    {PERF_SAMPLE_CALLCHAIN, {2, 23, 24}},
    {PERF_SAMPLE_RAW, {12, 0}},
    {PERF_SAMPLE_BRANCH_STACK, {1, 0, 25, 26, 0, 27}},
    {PERF_SAMPLE_REGS_USER, {PERF_SAMPLE_REGS_ABI_64, 28, 29}},
    {PERF_SAMPLE_STACK_USER, {16, 30, 0, 8}},
    {PERF_SAMPLE_WEIGHT, {31}},
    {PERF_SAMPLE_DATA_SRC, {32}},
    {PERF_SAMPLE_TRANSACTION, {33}},
    {PERF_SAMPLE_REGS_INTR, {PERF_SAMPLE_REGS_ABI_64, 34}},
    {PERF_SAMPLE_PHYS_ADDR, {35}},
    {PERF_SAMPLE_CGROUP, {36}},
    {PERF_SAMPLE_DATA_PAGE_SIZE, {37}},
    {PERF_SAMPLE_CODE_PAGE_SIZE, {38}},
    {PERF_SAMPLE_AUX, {8, 39}},
};

perf_event_attr attribute_with(uint64_t fields) {
  perf_event_attr attribute = {};
  attribute.sample_type = fields;
  attribute.sample_period = 1000;
  attribute.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID | PERF_FORMAT_LOST |
                          PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  attribute.branch_sample_type = PERF_SAMPLE_BRANCH_HW_INDEX | branch_has_counters;
  attribute.sample_regs_user = 0b1010;
  attribute.sample_regs_intr = 0b100;
  return attribute;
}

WordList record_with(uint64_t fields) {
  WordList words = {PERF_RECORD_SAMPLE};

  for (const auto& [field, content] : all_fields) {
    if ((fields & field) != 0) {
      words.insert(words.end(), content.begin(), content.end());
    }
  }
  return words;
}

Bytes bytes_of(const WordList& words) {
  return {reinterpret_cast<const uint8_t*>(words.data()), 8 * words.size()};
}

uint64_t last_of(Words words) {
  return words.empty() ? 0 : words[words.size() - 1];
}

void expect_fields(uint64_t fields, const SampleRecord& sample) {
  const auto value = [fields](uint64_t field, uint64_t present) {
    return (fields & field) != 0 ? present : 0;
  };

  EXPECT_EQ(sample.id, value(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID, 11));
  EXPECT_EQ(sample.time_ns, value(PERF_SAMPLE_TIME, 15));
  EXPECT_EQ(sample.period, (fields & PERF_SAMPLE_PERIOD) != 0 ? 19U : 1000U);
  EXPECT_EQ(sample.counters.count != 0 ? sample.counters.id(1) : 0, value(PERF_SAMPLE_READ, 22));
  EXPECT_EQ(last_of(sample.call_chain), value(PERF_SAMPLE_CALLCHAIN, 24));
  EXPECT_EQ(sample.raw.size(), value(PERF_SAMPLE_RAW, 12));
  EXPECT_EQ(last_of(sample.registers), value(PERF_SAMPLE_REGS_USER, 29));
  EXPECT_EQ(last_of(Words(sample.stack)), value(PERF_SAMPLE_STACK_USER, 30));
  EXPECT_EQ(sample.transaction, value(PERF_SAMPLE_TRANSACTION, 33));
}

TEST(SampleRecord, AnySetOfFieldsTakesExactlyItsBytes) {
  std::mt19937 random(1);

  for (int round = 0; round < 2000; ++round) {
    const uint64_t fields = (random() % PERF_SAMPLE_WEIGHT_STRUCT) | PERF_SAMPLE_IP;
    const WordList record = record_with(fields);
    const Bytes bytes = bytes_of(record);
    SampleRecord sample;

    EXPECT_FALSE(parse_sample(attribute_with(fields), bytes.first(bytes.size() - 1), sample));
    ASSERT_TRUE(parse_sample(attribute_with(fields), bytes, sample));
    expect_fields(fields, sample);
  }
}

TEST(SampleRecord, OtherRecordsEndWithTheirId) {
  perf_event_attr attribute = attribute_with(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                                             PERF_SAMPLE_ADDR | PERF_SAMPLE_IDENTIFIER);
  attribute.sample_id_all = 1;
  const WordList record = {PERF_RECORD_COMM, 1, 2, uint64_t{14} << 32 | 13, 15, 11};

  SampleId id;
  ASSERT_TRUE(parse_sample_id(attribute, bytes_of(record), id));
  EXPECT_EQ(std::tuple(id.pid, id.tid, id.time_ns, id.id), std::tuple(13, 14, 15U, 11U));
  EXPECT_EQ(peek_event_id(attribute, bytes_of(record)), 11U);
}

}  // namespace
}  // namespace hotlens::perf
