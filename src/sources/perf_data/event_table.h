// The events of a recording, and which of them a record belongs to.
#pragma once

#include <deque>

#include "core/perf/sample_record.h"
#include "model/profile.h"
#include "sources/perf_data/raw_record.h"

namespace hotlens::perf_data {

struct PerfEvent {
  EventId id = 0;
  perf_event_attr attribute = {};
  uint64_t first_recorded_id = 0;
};

class EventTable {
 public:
  // The attribute may be shorter or longer than the one that hotlens was built with.
  void add(Bytes attribute, perf::Words ids, const FilePosition& position);

  bool empty() const { return events_.empty(); }
  size_t size() const { return events_.size(); }
  const PerfEvent& operator[](size_t index) const { return events_[index]; }

  uint32_t largest_stack_copy() const;

  // Null if no event has the id. The events never move, so workers may hold on to them.
  const PerfEvent* find(uint64_t id) const;
  const PerfEvent* event_of(const RawRecord& record) const;

 private:
  std::deque<PerfEvent> events_;
  HashMap<uint64_t, const PerfEvent*> by_id_;
};

}  // namespace hotlens::perf_data
