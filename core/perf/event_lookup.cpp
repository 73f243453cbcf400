#include "core/perf/event_lookup.h"

#include <charconv>

#include "core/perf/event_names.h"

namespace hotlens::perf {

perf_event_attr event_attribute(uint32_t type, uint64_t config) {
  return {.type = type, .size = sizeof(perf_event_attr), .config = config};
}

std::vector<perf_event_attr> generic_events() {
  std::vector<perf_event_attr> events;

  for (uint64_t config = 0; config < hardware_event_names.size(); ++config) {
    events.push_back(event_attribute(PERF_TYPE_HARDWARE, config));
  }
  for (uint64_t config = 0; config < software_event_names.size(); ++config) {
    if (config != PERF_COUNT_SW_DUMMY && config != PERF_COUNT_SW_BPF_OUTPUT) {
      events.push_back(event_attribute(PERF_TYPE_SOFTWARE, config));
    }
  }

  for (uint64_t cache = 0; cache < cache_names.size(); ++cache) {
    for (uint64_t operation = 0; operation < PERF_COUNT_HW_CACHE_OP_MAX; ++operation) {
      for (uint64_t result = 0; result < PERF_COUNT_HW_CACHE_RESULT_MAX; ++result) {
        events.push_back(
            event_attribute(PERF_TYPE_HW_CACHE, cache | operation << 8 | result << 16));
      }
    }
  }
  return events;
}

std::optional<perf_event_attr> find_event(std::string_view name) {
  for (const perf_event_attr& event : generic_events()) {
    if (event_name(event) == without_alias(name)) {
      return event;
    }
  }
  if (!name.starts_with('r')) {
    return std::nullopt;
  }

  uint64_t config = 0;
  const auto [end, error] = std::from_chars(name.begin() + 1, name.end(), config, 16);
  const bool is_raw = error == std::errc() && end == name.end();
  return is_raw ? std::optional(event_attribute(PERF_TYPE_RAW, config)) : std::nullopt;
}

std::string tracepoint_folder(std::string_view name) {
  std::string path(name);
  if (const size_t colon = path.find(':'); colon != std::string::npos) {
    path[colon] = '/';
  }
  return "events/" + path;
}

}  // namespace hotlens::perf
