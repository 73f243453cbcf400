#include "sources/perf_data/sample_merger.h"

namespace hotlens::perf_data {
namespace {

bool reads_counters(const perf_event_attr& attribute) {
  return (attribute.sample_type & PERF_SAMPLE_READ) != 0 &&
         (attribute.read_format & PERF_FORMAT_ID) != 0;
}

void note_gaps(const SampleBatch::Entry& entry, size_t begin, size_t end,
               std::vector<DeferredStacks::Gap>& gaps) {
  const bool is_in_kernel =
      (entry.record.header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;

  for (size_t index = begin; entry.cookie && index < end; ++index) {
    gaps.push_back({{*entry.cookie, entry.thread}, static_cast<uint32_t>(index), is_in_kernel});
  }
}

}  // namespace

void SampleMerger::merge(const SampleBatch& batch) {
  profile_.events.resize(events_.size());

  size_t frames_begin = 0;
  for (const SampleBatch::Entry& entry : batch.entries) {
    const auto frames =
        std::span(batch.frames).subspan(frames_begin, entry.frames_end - frames_begin);
    frames_begin = entry.frames_end;

    const StackId stack = interner_.intern(entry.end, frames, entry.thread);
    if (entry.kind != SampleBatch::Kind::deferred_chain) {
      add_samples(entry, stack);
    } else if (entry.cookie) {
      deferred_.add({*entry.cookie, entry.thread}, stack);
    }
  }
}

void SampleMerger::add_samples(const SampleBatch::Entry& entry, StackId stack) {
  const Sample sample = {.time_ns = entry.time_ns,
                         .weight = entry.period,
                         .stack = stack,
                         .thread = entry.thread,
                         .cpu = entry.cpu,
                         .event = entry.event->id};
  const size_t first_row = profile_.samples.size();
  ++profile_.diagnostics.sample_records;

  if (reads_counters(entry.event->attribute)) {
    add_counter_samples(entry, sample);
  } else {
    profile_.add_sample(sample);
  }
  note_gaps(entry, first_row, profile_.samples.size(), gaps_in_samples_);

  if (waits_.samples_switches(sample.event)) {
    switch_stacks_.push_back(stack);
    note_gaps(entry, switch_stacks_.size() - 1, switch_stacks_.size(), gaps_at_switches_);
  }
}

void SampleMerger::join_deferred_chains() {
  deferred_.fill(gaps_in_samples_, profile_.samples.stack);
  deferred_.fill(gaps_at_switches_, switch_stacks_);
}

// With `:S`, a sample holds the running total of each event in its group. The cost of each is the
// change since that counter was last read.
void SampleMerger::add_counter_samples(const SampleBatch::Entry& entry, Sample sample) {
  const perf_event_attr& attribute = entry.event->attribute;
  perf::SampleRecord record;
  perf::parse_sample(attribute, entry.record.bytes(), record);

  for (size_t index = 0; index < record.counters.count; ++index) {
    const uint64_t id = record.counters.id(index);
    const PerfEvent* event = events_.size() == 1 ? entry.event : events_.find(id);
    if (event == nullptr) {
      ++profile_.diagnostics.oddities["counter values of an undeclared event"];
      continue;
    }

    // Counters that threads inherit share one id, but each thread has its own total.
    const uint64_t value = record.counters.value(index);
    uint64_t last = std::exchange(last_values_[{id, attribute.inherit ? record.tid : 0}], value);

    // A total that has fallen is that of a new thread with an old id.
    last = value < last ? 0 : last;
    if (value != last) {
      sample.event = event->id;
      sample.weight = value - last;
      profile_.add_sample(sample);
    }
  }
}

}  // namespace hotlens::perf_data
