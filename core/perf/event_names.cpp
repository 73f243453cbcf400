#include "core/perf/event_names.h"

#include <cinttypes>
#include <cstdio>

namespace hotlens::perf {
namespace {

constexpr std::array<std::string_view, 6> cache_access_names = {
    "loads", "load-misses", "stores", "store-misses", "prefetches", "prefetch-misses"};

constexpr std::array<std::pair<std::string_view, std::string_view>, 5> aliases = {{
    {"cpu-cycles", "cycles"},
    {"branch-instructions", "branches"},
    {"faults", "page-faults"},
    {"cs", "context-switches"},
    {"migrations", "cpu-migrations"},
}};

std::string numbered_name(const perf_event_attr& attribute) {
  std::array<char, 64> text = {};
  const uint64_t config = attribute.config;

  if (attribute.type == PERF_TYPE_RAW) {
    std::snprintf(text.data(), text.size(), "r%" PRIx64, config);
  } else if (attribute.type == PERF_TYPE_TRACEPOINT) {
    std::snprintf(text.data(), text.size(), "tracepoint-%" PRIu64, config);
  } else {
    std::snprintf(text.data(), text.size(), "pmu-%" PRIu32 "-0x%" PRIx64, attribute.type, config);
  }
  return text.data();
}

}  // namespace

std::string event_name(const perf_event_attr& attribute) {
  // On a hybrid CPU the high half of a hardware event's config names the kind of core.
  const uint32_t config = attribute.config & UINT32_MAX;

  if (attribute.type == PERF_TYPE_HARDWARE && config < hardware_event_names.size()) {
    return std::string(hardware_event_names[config]);
  }
  if (attribute.type == PERF_TYPE_SOFTWARE && attribute.config < software_event_names.size()) {
    return std::string(software_event_names[config]);
  }

  const uint32_t cache = config & 0xff;
  const uint32_t operation = config >> 8 & 0xff;
  const uint32_t result = config >> 16;
  if (attribute.type == PERF_TYPE_HW_CACHE && cache < cache_names.size() &&
      operation < PERF_COUNT_HW_CACHE_OP_MAX && result < PERF_COUNT_HW_CACHE_RESULT_MAX) {
    return std::string(cache_names[cache]) + "-" +
           std::string(cache_access_names[2 * operation + result]);
  }
  return numbered_name(attribute);
}

std::string_view without_alias(std::string_view name) {
  for (const auto& [alias, usual] : aliases) {
    if (name == alias) {
      return usual;
    }
  }
  return name;
}

}  // namespace hotlens::perf
