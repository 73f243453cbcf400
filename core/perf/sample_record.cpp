#include "core/perf/sample_record.h"

#include <algorithm>
#include <bit>

#include "core/perf/event_names.h"

namespace hotlens::perf {
namespace {

constexpr size_t word_size = sizeof(uint64_t);

constexpr uint64_t trailing_fields = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
                                     PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |
                                     PERF_SAMPLE_IDENTIFIER;

// A cursor that passes over the fields that the event does not have.
class FieldCursor : public ByteCursor {
 public:
  FieldCursor(Bytes record, uint64_t position, uint64_t fields)
      : ByteCursor(record, position), fields_(fields) {}

  bool has(uint64_t field) const { return (fields_ & field) != 0; }
  uint64_t word(uint64_t field, uint64_t absent = 0) {
    return has(field) ? read<uint64_t>() : absent;
  }
  Words words(uint64_t count, uint64_t stride = 1) {
    return Words(take_array(count, stride * word_size));
  }

 private:
  uint64_t fields_;
};

bool is_sample(Bytes record) {
  return load<perf_event_header>(record.data()).type == PERF_RECORD_SAMPLE;
}

// For samples that do not state theirs. The kernel turns the rate of a clock into a period; for
// other events at a rate, all that is known is that there was a sample.
uint64_t fixed_period(const perf_event_attr& attribute) {
  if (!attribute.freq) {
    return attribute.sample_period;
  }
  return is_clock_event(attribute) && attribute.sample_freq != 0
             ? 1'000'000'000 / attribute.sample_freq
             : 1;
}

// The fields from TID to CPU, which samples and trailing ids have in the same order.
void read_id_fields(FieldCursor& cursor, SampleId& id) {
  const uint64_t task = cursor.word(PERF_SAMPLE_TID, UINT64_MAX);
  id.pid = static_cast<int32_t>(task);
  id.tid = static_cast<int32_t>(task >> 32);
  id.time_ns = cursor.word(PERF_SAMPLE_TIME);

  cursor.word(PERF_SAMPLE_ADDR);
  id.id = cursor.word(PERF_SAMPLE_ID, id.id);
  cursor.word(PERF_SAMPLE_STREAM_ID);
  id.cpu = static_cast<int32_t>(cursor.word(PERF_SAMPLE_CPU, UINT64_MAX));
}

CounterValues read_counters(FieldCursor& cursor, uint64_t format) {
  const size_t times =
      std::popcount(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
  const size_t extras = std::popcount(format & (PERF_FORMAT_ID | PERF_FORMAT_LOST));
  const bool has_id = (format & PERF_FORMAT_ID) != 0;

  if ((format & PERF_FORMAT_GROUP) == 0) {
    const size_t size = 1 + times + extras;
    return {cursor.words(size), 1, size, has_id ? 1 + times : 0};
  }

  const auto count = cursor.read<uint64_t>();
  cursor.skip(times * word_size);
  return {cursor.words(count, 1 + extras), count, 1 + extras, has_id ? 1U : 0U};
}

Words read_branches(FieldCursor& cursor, uint64_t branch_type) {
  const auto count = cursor.read<uint64_t>();
  if ((branch_type & PERF_SAMPLE_BRANCH_HW_INDEX) != 0) {
    cursor.skip(word_size);
  }

  const Words branches = cursor.words(count, words_per_branch);
  if ((branch_type & branch_has_counters) != 0) {
    cursor.words(count);
  }
  return branches;
}

void read_user_state(FieldCursor& cursor, const perf_event_attr& attribute, SampleRecord& sample) {
  sample.register_abi = cursor.word(PERF_SAMPLE_REGS_USER);
  if (sample.register_abi != PERF_SAMPLE_REGS_ABI_NONE) {
    sample.registers = cursor.words(std::popcount(attribute.sample_regs_user));
  }

  const Bytes buffer = cursor.take(cursor.word(PERF_SAMPLE_STACK_USER));
  if (!buffer.empty()) {
    const auto filled = cursor.read<uint64_t>();
    sample.stack = buffer.first(std::min(filled, buffer.size()));
    sample.stack_is_cut = filled >= buffer.size();
  }
}

void read_closing_fields(FieldCursor& cursor, const perf_event_attr& attribute,
                         SampleRecord& sample) {
  sample.weight = cursor.word(PERF_SAMPLE_WEIGHT_TYPE);
  sample.data_source = cursor.word(PERF_SAMPLE_DATA_SRC);
  sample.transaction = cursor.word(PERF_SAMPLE_TRANSACTION);

  if (cursor.word(PERF_SAMPLE_REGS_INTR) != PERF_SAMPLE_REGS_ABI_NONE) {
    cursor.words(std::popcount(attribute.sample_regs_intr));
  }

  cursor.word(PERF_SAMPLE_PHYS_ADDR);
  cursor.word(PERF_SAMPLE_CGROUP);
  cursor.word(PERF_SAMPLE_DATA_PAGE_SIZE);
  cursor.word(PERF_SAMPLE_CODE_PAGE_SIZE);
  cursor.skip(cursor.word(PERF_SAMPLE_AUX));
}

}  // namespace

bool parse_sample(const perf_event_attr& attribute, Bytes record, SampleRecord& sample) {
  FieldCursor cursor(record, 0, attribute.sample_type);

  sample = {};
  sample.cpu_mode = cursor.read<perf_event_header>().misc & PERF_RECORD_MISC_CPUMODE_MASK;
  sample.id = cursor.word(PERF_SAMPLE_IDENTIFIER);
  sample.ip = cursor.word(PERF_SAMPLE_IP);
  read_id_fields(cursor, sample);
  sample.period =
      cursor.has(PERF_SAMPLE_PERIOD) ? cursor.read<uint64_t>() : fixed_period(attribute);

  if (cursor.has(PERF_SAMPLE_READ)) {
    sample.counters = read_counters(cursor, attribute.read_format);
  }
  sample.call_chain = cursor.words(cursor.word(PERF_SAMPLE_CALLCHAIN));
  if (cursor.has(PERF_SAMPLE_RAW)) {
    sample.raw = cursor.take(cursor.read<uint32_t>());
  }
  if (cursor.has(PERF_SAMPLE_BRANCH_STACK)) {
    sample.branches = read_branches(cursor, attribute.branch_sample_type);
  }

  read_user_state(cursor, attribute, sample);
  read_closing_fields(cursor, attribute, sample);
  return cursor.ok();
}

size_t trailing_id_size(const perf_event_attr& attribute) {
  return attribute.sample_id_all
             ? word_size * std::popcount(attribute.sample_type & trailing_fields)
             : 0;
}

bool parse_sample_id(const perf_event_attr& attribute, Bytes record, SampleId& id) {
  id = {};

  if (is_sample(record)) {
    FieldCursor cursor(record, sizeof(perf_event_header), attribute.sample_type);
    id.id = cursor.word(PERF_SAMPLE_IDENTIFIER);
    cursor.word(PERF_SAMPLE_IP);
    read_id_fields(cursor, id);
    return cursor.ok();
  }

  const uint64_t fields = attribute.sample_id_all ? attribute.sample_type & trailing_fields : 0;
  const Bytes body = record.subspan(sizeof(perf_event_header));
  FieldCursor cursor(body, body.size() - trailing_id_size(attribute), fields);
  read_id_fields(cursor, id);
  id.id = cursor.word(PERF_SAMPLE_IDENTIFIER, id.id);
  return cursor.ok();
}

uint64_t peek_event_id(const perf_event_attr& attribute, Bytes record) {
  // With PERF_SAMPLE_IDENTIFIER the events may differ in every other field.
  if ((attribute.sample_type & PERF_SAMPLE_IDENTIFIER) != 0) {
    const uint64_t position =
        is_sample(record) ? sizeof(perf_event_header) : record.size() - word_size;
    return ByteCursor(record, position).read<uint64_t>();
  }

  SampleId id;
  parse_sample_id(attribute, record, id);
  return id.id;
}

}  // namespace hotlens::perf
