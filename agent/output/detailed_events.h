// Encodes the samples that have an EventDetail, and keeps their totals.
#pragma once

#include <map>

#include "agent/output/constant_pools.h"
#include "agent/storage/event_detail.h"

namespace hotlens::agent {

// An item of a list, or its end, is written again and again, and so counts as no sample.
constexpr bool is_part_of_list(SampleKind kind) {
  return kind >= SampleKind::live_object;
}

class DetailedEvents {
 public:
  explicit DetailedEvents(const InternTable& entries) : entries_(&entries) {}

  // Appends the type and the fields.
  void encode(const Sample& sample, ConstantPools& pools, jfr::Encoder& out);

  void add_totals_to(std::map<std::string, uint64_t>& counters) const;

 private:
  struct Total {
    uint64_t samples = 0;
    uint64_t bytes = 0;
    uint64_t nanoseconds = 0;
  };

  const InternTable* entries_;
  std::array<Total, static_cast<size_t>(SampleKind::list_end) + 1> totals_ = {};
};

}  // namespace hotlens::agent
