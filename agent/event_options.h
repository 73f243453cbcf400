// The option words of the events that no clock takes. docs/jvm-events.md describes them.
#pragma once

#include <cstdint>

#include "agent/system/result.h"

namespace hotlens::agent {

struct EventOptions {
  bool has_alloc = false;
  bool has_live = false;
  uint64_t heap_interval_bytes = 512 << 10;  // Of those two.
  bool has_set_heap_interval = false;

  // Empty if the event is off. With zero, every call is recorded.
  std::optional<uint64_t> lock_interval_ns;
  std::optional<uint64_t> socket_interval_ns;
  std::optional<uint64_t> queue_interval_ns;
  std::optional<uint64_t> native_interval_bytes;
  bool matches_frees = true;

  static bool has_word(std::string_view key);

  // Without a value, an event keeps the interval that it has, or gets its default.
  Failure take(std::string_view key, const std::string& value);

  // The value of `interval`, if no clock takes it. Does nothing if that is empty.
  Failure take_interval(const std::string& value);

  // Such as `alloc=524288,lock=10000`. Empty if all are off.
  std::string words() const;
};

}  // namespace hotlens::agent
