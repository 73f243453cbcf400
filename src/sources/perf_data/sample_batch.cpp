#include "sources/perf_data/sample_batch.h"

#include "sources/perf_data/user_chains.h"
#include "support/cache_hint.h"

namespace hotlens::perf_data {
namespace {

// A walk hops up the stack, each read depending on the last. Fetching perf's usual stack copy, one
// sample ahead, hides the wait for memory.
constexpr size_t prefetched_size = 8192;

void prefetch(const RawRecord& record) {
  const size_t size = std::min<size_t>(record.header.size, prefetched_size);

  for (size_t offset = 0; offset < size; offset += cache_line_size) {
    hint_read(record.start + offset);
  }

  // The number of valid stack bytes comes after them.
  hint_read(record.start + record.header.size - 2 * sizeof(uint64_t));
}

// Returns the event by which to build its stack.
const perf_event_attr& parse(SampleBatch::Entry& entry, perf::SampleRecord& sample) {
  if (entry.kind == SampleBatch::Kind::deferred_chain) {
    const uint64_t cookie = parse_deferred_chain(entry.record, sample);
    entry.cookie = sample.ip != 0 ? std::optional(cookie) : std::nullopt;
    return user_chain_event();
  }
  if (entry.kind == SampleBatch::Kind::raw_wait) {
    sample = parse_raw_wait(entry.event->attribute, entry.record);
    return user_chain_event();
  }

  if (!perf::parse_sample(entry.event->attribute, entry.record.bytes(), sample)) {
    throw entry.record.too_short("sample");
  }
  entry.cookie = deferral_cookie(sample);
  return entry.event->attribute;
}

}  // namespace

void SampleBatch::add(const QueuedRecord& sample, Kind kind, Machine& machine,
                      const AddressSpace& generated) {
  const ThreadId thread = machine.processes().thread(sample.pid, sample.tid);
  const AddressSpace& user = machine.processes().address_space(sample.pid);
  const AddressSpace& kernel = machine.codes().kernel_space();

  if (spaces.empty() || !spaces.back().user.is_same_as(user) ||
      !spaces.back().kernel.is_same_as(kernel) || !spaces.back().generated.is_same_as(generated)) {
    spaces.push_back({user, kernel, generated});
  }

  entries.push_back({sample.record, sample.event, thread, static_cast<uint32_t>(spaces.size() - 1),
                     kind, sample.order});
  size_in_bytes += sample.record.header.size;
  last_order = sample.order;
}

void SampleBatch::build_stacks(StackBuilder& builder) {
  perf::SampleRecord sample;

  for (Entry& entry : entries) {
    if (&entry != &entries.back()) {
      prefetch((&entry + 1)->record);
    }

    const perf_event_attr& attribute = parse(entry, sample);
    entry.time_ns = sample.time_ns < first_made_up_time ? sample.time_ns : entry.time_ns;
    entry.period = sample.period;
    entry.cpu = sample.cpu;
    entry.end = builder.build(attribute, sample, spaces[entry.spaces]);

    const std::span<const StackFrame> built = builder.frames();
    frames.resize(frames.size() + built.size());
    std::ranges::transform(built, frames.rbegin(), &StackFrame::location);
    entry.frames_end = frames.size();
  }
}

void SampleBatch::clear() {
  entries.clear();
  spaces.clear();
  frames.clear();
  size_in_bytes = 0;
}

}  // namespace hotlens::perf_data
