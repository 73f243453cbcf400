#include "sources/perf_data/event_table.h"

namespace hotlens::perf_data {
namespace {

// A kernel has a few thousand tracepoints.
constexpr size_t most_events = 10'000;

}  // namespace

void EventTable::add(Bytes attribute, perf::Words ids, const FilePosition& position) {
  if (attribute.size() < PERF_ATTR_SIZE_VER0) {
    throw position.error("a damaged event description: it is too short");
  }
  if (events_.size() == most_events) {
    throw position.error(fmt::format("more than {} events", most_events));
  }

  PerfEvent& event = events_.emplace_back();
  event.id = events_.size() - 1;
  event.first_recorded_id = ids.empty() ? 0 : ids[0];
  std::memcpy(&event.attribute, attribute.data(),
              std::min(attribute.size(), sizeof event.attribute));

  for (size_t index = 0; index < ids.size(); ++index) {
    by_id_.emplace(ids[index], &event);
  }
}

uint32_t EventTable::largest_stack_copy() const {
  uint32_t size = 0;
  for (const PerfEvent& event : events_) {
    size = std::max(size, event.attribute.sample_stack_user);
  }
  return size;
}

const PerfEvent* EventTable::find(uint64_t id) const {
  const auto found = by_id_.find(id);
  return found != by_id_.end() ? found->second : nullptr;
}

const PerfEvent* EventTable::event_of(const RawRecord& record) const {
  const PerfEvent& first = events_.front();
  if (events_.size() == 1) {
    return &first;
  }

  // Records that perf makes up itself have the id zero, and the layout of the first event.
  const uint64_t id = perf::peek_event_id(first.attribute, record.bytes());
  const PerfEvent* event = find(id);
  const bool is_sample = record.header.type == PERF_RECORD_SAMPLE;
  return event == nullptr && (id == 0 || !is_sample) ? &first : event;
}

}  // namespace hotlens::perf_data
