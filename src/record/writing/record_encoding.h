// Lays out the records of the file, as perf_event_open(2) describes them.
#pragma once

#include <span>

#include "core/perf/sample_record.h"
#include "core/unwind/stack_end.h"
#include "record/writing/byte_builder.h"
#include "sources/perf_data/frame_list.h"
#include "sources/perf_data/task_records.h"

namespace hotlens::record {

// No record is longer, so that one still fits into a record once it is compressed.
constexpr size_t largest_record = 60 << 10;

// The attribute that describes, in the file, an event that was recorded with this one.
perf_event_attr stored_attribute(const perf_event_attr& recorded);

// Each function appends one record.

// `frames` go from the leaf to the root; the first `kernel_frames` of them are the kernel's.
struct Stack {
  std::span<const perf_data::StackFrame> frames;
  size_t kernel_frames = 0;
  StackEnd end = StackEnd::complete;
};
void encode_sample(const perf::SampleRecord& sample, const Stack& stack, bool has_raw,
                   ByteBuilder& out);

void encode_mmap(const perf_data::MmapRecord& mmap, const perf::SampleId& id, ByteBuilder& out);

// For a thread that was there before the recording.
void encode_thread(std::string_view name, const perf::SampleId& id, ByteBuilder& out);
void encode_switch_out(const perf::SampleId& id, ByteBuilder& out);

void encode_loss(uint64_t count, const perf::SampleId& id, ByteBuilder& out);

// One of the kernel's records other than a sample, with another event id.
void encode_copy(Bytes record, uint64_t event_id, ByteBuilder& out);

}  // namespace hotlens::record
