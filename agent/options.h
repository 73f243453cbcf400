// The agent's option words. docs/jvm.md describes them.
#pragma once

#include <csignal>
#include <cstdint>

#include "agent/event_options.h"
#include "agent/system/result.h"
#include "core/jfr/retention.h"

namespace hotlens::agent {

// From `status` on they are questions.
enum class Action : uint8_t { none, start, stop, dump, status, counters, version };

// At launch, when the JVM may run on without a recording.
enum class Optional : uint8_t { never, if_folder_is_gone, always };

struct Options {
  Action action = Action::none;

  std::string cpu_event;      // `cpu`, the name of a perf event, or empty.
  bool wants_timers = false;  // For `cpu`.
  uint64_t cpu_interval = 0;  // Nanoseconds or counts. Zero stands for the event's default.
  uint64_t wall_interval_ns = 0;
  EventOptions events;

  std::string file;
  std::string file_pattern;  // As it was typed.
  uint64_t loop_ns = 0;
  jfr::RetentionLimits retention;

  uint64_t timeout_ns = 0;
  uint64_t depth_limit = 2048;
  uint64_t memory_limit_bytes = 64 << 20;
  int signal = SIGSTKFLT;
  bool has_chosen_signal = false;
  bool wants_jvmti = false;
  Optional optional = Optional::never;
};

Result<Options> parse_options(std::string_view text);

// The value of `reply`, which is wanted even if another option is bad. Empty if there is none.
std::string find_reply_path(std::string_view text);

}  // namespace hotlens::agent
