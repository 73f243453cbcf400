#include "agent/event_options.h"

#include <algorithm>

#include "agent/amounts.h"

namespace hotlens::agent {
namespace {

struct Threshold {
  std::string_view key;
  std::optional<uint64_t> EventOptions::*interval;
  uint64_t default_interval;
  Units units;
  const char* example;
};

constexpr Threshold thresholds[] = {
    {"lock", &EventOptions::lock_interval_ns, 10 * millisecond_ns, time_units,
     "a time such as 10ms"},
    {"socket", &EventOptions::socket_interval_ns, millisecond_ns, time_units, "a time such as 1ms"},
    {"queue", &EventOptions::queue_interval_ns, 10 * millisecond_ns, time_units,
     "a time such as 1ms"},
    {"nativemem", &EventOptions::native_interval_bytes, 512 << 10, size_units,
     "a size such as 2m"}};

const Threshold* find_threshold(std::string_view key) {
  const Threshold* found = std::ranges::find(thresholds, key, &Threshold::key);
  return found != std::end(thresholds) ? found : nullptr;
}

Error bad_value(std::string_view key, const std::string& value, const std::string& expectation) {
  return {"bad option '" + std::string(key) + "=" + value + "': give " + expectation};
}

}  // namespace

bool EventOptions::has_word(std::string_view key) {
  return key == "alloc" || key == "live" || key == "nofree" || find_threshold(key) != nullptr;
}

Failure EventOptions::take(std::string_view key, const std::string& value) {
  if (key == "nofree") {
    matches_frees = false;
    return value.empty() ? Failure() : bad_value(key, value, "no value");
  }

  if (const Threshold* threshold = find_threshold(key)) {
    std::optional<uint64_t>& interval = this->*threshold->interval;
    interval = value.empty() ? interval.value_or(threshold->default_interval)
                             : parse_amount(value, threshold->units);
    return interval ? Failure() : bad_value(key, value, threshold->example);
  }

  // JVMTI takes an int. As in async-profiler, zero stands for the default.
  const auto bytes = value.empty() ? 0 : parse_amount(value, size_units);
  if (!bytes || *bytes > 1 << 30) {
    return bad_value(key, value, "a size such as 512k, and at most 1g");
  }

  (key == "alloc" ? has_alloc : has_live) = true;
  heap_interval_bytes = *bytes != 0 ? *bytes : heap_interval_bytes;
  has_set_heap_interval |= *bytes != 0;
  return std::nullopt;
}

Failure EventOptions::take_interval(const std::string& value) {
  if (value.empty()) {
    return std::nullopt;
  }

  const std::string all = words();
  if (std::ranges::count(all, ',') > (has_alloc && has_live ? 1 : 0)) {
    return Error{"interval could be that of several events: give each its own, as in " + all};
  }
  return take(all.substr(0, all.find('=')), value);
}

std::string EventOptions::words() const {
  const auto heap = std::optional(heap_interval_bytes);
  const std::pair<const char*, std::optional<uint64_t>> events[] = {
      {"alloc", has_alloc ? heap : std::nullopt},
      {"live", has_live ? heap : std::nullopt},
      {"lock", lock_interval_ns},
      {"nativemem", native_interval_bytes},
      {"socket", socket_interval_ns},
      {"queue", queue_interval_ns}};

  std::string text;
  for (const auto& [name, interval] : events) {
    if (interval) {
      text += (text.empty() ? "" : ",") + std::string(name) + "=" + std::to_string(*interval);
    }
  }
  return text;
}

}  // namespace hotlens::agent
