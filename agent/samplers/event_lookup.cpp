#include "agent/samplers/event_lookup.h"

#include <charconv>

#include "agent/system/handles.h"
#include "core/perf/event_names.h"

namespace hotlens::agent {
namespace {

perf_event_attr attribute_of(uint32_t type, uint64_t config) {
  return {.type = type, .size = sizeof(perf_event_attr), .config = config};
}

std::optional<perf_event_attr> find_generic(const std::string& name) {
  for (const uint32_t type : {PERF_TYPE_SOFTWARE, PERF_TYPE_HARDWARE, PERF_TYPE_HW_CACHE}) {
    // A cache event has its operation in the second byte and its result in the third.
    for (const uint64_t high : {0x0, 0x100, 0x200, 0x10000, 0x10100, 0x10200}) {
      for (uint64_t low = 0; low < 16; ++low) {
        if (perf::event_name(attribute_of(type, high | low)) == perf::without_alias(name)) {
          return attribute_of(type, high | low);
        }
      }
    }
  }
  return std::nullopt;
}

Result<perf_event_attr> find_tracepoint(const std::string& name) {
  std::string file = name + "/id";
  file[name.find(':')] = '/';

  for (const char* root : {"/sys/kernel/tracing/events/", "/sys/kernel/debug/tracing/events/"}) {
    const std::string id = read_text_file(root + file);
    if (!id.empty()) {
      return attribute_of(PERF_TYPE_TRACEPOINT, std::strtoull(id.c_str(), nullptr, 10));
    }
  }
  return Error{"no tracepoint " + name + " can be read under /sys/kernel/tracing"};
}

}  // namespace

Result<perf_event_attr> look_up_event(const std::string& name) {
  if (const auto generic = find_generic(name)) {
    return *generic;
  }
  if (name.find(':') != std::string::npos) {
    return find_tracepoint(name);
  }

  uint64_t config = 0;
  const char* end = name.data() + name.size();
  if (name.size() > 1 && name[0] == 'r' && std::from_chars(&name[1], end, config, 16).ptr == end) {
    return attribute_of(PERF_TYPE_RAW, config);
  }
  return Error{"unknown event '" + name + "': give cpu, wall or a name from `perf list`"};
}

}  // namespace hotlens::agent
