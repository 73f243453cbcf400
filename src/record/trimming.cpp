#include "record/trimming.h"

#include "core/perf/user_registers.h"
#include "core/unwind/fallback_rule.h"

namespace hotlens::record {
namespace {

constexpr size_t word_size = sizeof(uint64_t);

// The filled part of the copy, up to the top of the thread's stack if that lies within it.
size_t useful_size(const perf_event_attr& attribute, const perf::SampleRecord& sample,
                   uint64_t top) {
  if (top == 0) {
    return sample.stack.size();
  }

  const Registers registers =
      perf::user_registers(host_architecture, attribute.sample_regs_user, sample.registers);
  const uint64_t stack_pointer = registers[register_roles(host_architecture)->stack_pointer];
  return std::min<uint64_t>(top - stack_pointer, sample.stack.size());
}

}  // namespace

void add_trimmed(Bytes record, const perf_data::EventTable& events, const StackTops& tops,
                 ByteBuilder& out) {
  const perf_data::RawRecord raw = {record.data(), {}, load<perf_event_header>(record.data())};
  const perf_data::PerfEvent* event =
      raw.header.type == PERF_RECORD_SAMPLE ? events.event_of(raw) : nullptr;

  perf::SampleRecord sample;
  if (event == nullptr || !perf::parse_sample(event->attribute, record, sample) ||
      sample.stack.data() == nullptr) {
    out.add_bytes(record);
    return;
  }

  const size_t filled_size = useful_size(event->attribute, sample, tops.of(sample.tid));
  if (sample.stack_is_cut && filled_size == sample.stack.size()) {
    out.add_bytes(record);
    return;
  }

  // A sample ends with the size of its stack copy, the copy, and the size of the filled part. Some
  // room must stay unfilled, or the stack would count as cut.
  const size_t start = out.size();
  const size_t stack_offset = sample.stack.data() - record.data();
  const size_t kept_size = (filled_size / word_size + 1) * word_size;

  out.add_bytes(record.first(stack_offset + filled_size));
  out.add_zeros(kept_size - filled_size);
  out.add<uint64_t>(filled_size);
  out.set<uint64_t>(start + stack_offset - word_size, kept_size);
  out.set<uint16_t>(start + offsetof(perf_event_header, size), out.size() - start);
}

}  // namespace hotlens::record
