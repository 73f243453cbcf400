// Splits a PERF_RECORD_SAMPLE into its fields, as perf_event_open(2) lays them out.
#pragma once

#include "core/byte_cursor.h"
#include "core/perf/abi.h"

namespace hotlens::perf {

// Who was running, and when. Samples start with it; other records may end with it.
struct SampleId {
  int32_t pid = -1;
  int32_t tid = -1;
  uint64_t time_ns = 0;
  uint64_t id = 0;
  int32_t cpu = -1;
};

// An array of 64-bit words at any alignment.
class Words {
 public:
  Words() = default;
  explicit Words(Bytes bytes) : bytes_(bytes) {}

  size_t size() const { return bytes_.size() / sizeof(uint64_t); }
  bool empty() const { return bytes_.empty(); }
  uint64_t operator[](size_t index) const { return load<uint64_t>(&bytes_[8 * index]); }

 private:
  Bytes bytes_;
};

// The values of PERF_SAMPLE_READ.
struct CounterValues {
  Words words;
  size_t count = 0;
  size_t stride = 0;
  size_t id_position = 0;  // Zero without PERF_FORMAT_ID.

  uint64_t value(size_t index) const { return words[index * stride]; }
  uint64_t id(size_t index) const { return words[index * stride + id_position]; }
};

// The views point into the record. Stack bytes are never copied.
struct SampleRecord : SampleId {
  uint16_t cpu_mode = 0;
  uint64_t ip = 0;
  uint64_t period = 0;
  CounterValues counters;
  Words call_chain;
  Bytes raw;
  Words branches;  // From, to and flags of each, newest first.
  uint64_t register_abi = 0;
  Words registers;  // Those in the attribute's sample_regs_user, lowest bit first.
  Bytes stack;
  bool stack_is_cut = false;
  uint64_t weight = 0;
  uint64_t data_source = 0;
  uint64_t transaction = 0;
};

constexpr size_t words_per_branch = 3;

// `record` includes its header. These return false if it is too short for its event's fields.
bool parse_sample(const perf_event_attr& attribute, Bytes record, SampleRecord& sample);
bool parse_sample_id(const perf_event_attr& attribute, Bytes record, SampleId& id);

// The bytes of sample id at the end of each record that is not a sample.
size_t trailing_id_size(const perf_event_attr& attribute);

// The id of the event that a record belongs to. Its position is the same for all events of a file.
uint64_t peek_event_id(const perf_event_attr& attribute, Bytes record);

}  // namespace hotlens::perf
