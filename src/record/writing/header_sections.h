// The sections in which a perf.data file describes the machine and its own events.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/perf/abi.h"

namespace hotlens::record {

struct StoredEvent {
  std::string name;
  perf_event_attr attribute = {};
  uint64_t id = 0;
};

using HeaderSections = std::map<perf::Feature, std::string>;

HeaderSections describe_recording(const std::vector<StoredEvent>& events);

// As long as perf 5.13 and later have it, whatever the headers of the build machine say.
std::string_view attribute_bytes(const perf_event_attr& attribute);

}  // namespace hotlens::record
