// The JFR types that the agent writes. docs/jfr-format.md describes them.
#pragma once

#include "core/jfr/encoder.h"

namespace hotlens::agent {

enum class JfrType : uint8_t {
  boolean = 4,
  integer,
  long_integer,
  string,
  floating,

  thread = 20,
  thread_group,
  thread_state,
  java_class,
  class_loader,
  package,
  symbol,
  method,
  frame_type,
  stack_frame,
  stack_trace,
  code,
  module,
  code_stack,
  code_site,
  code_blob,
  code_content,

  old_object = 45,
  reference,
  gc_root,

  sample_label = 50,
  label_set,

  label = 60,
  content_type,
  timestamp,
  timespan,
  data_amount,
  memory_address,

  execution_sample = 100,
  wall_clock_sample,
  perf_event_sample,
  recording,
  counter,
  code_retired,

  allocation = 120,
  monitor_enter,
  thread_park,
  old_object_sample,
  socket_read,
  socket_write,
  native_allocation,
  unfreed_memory,
  list_end,

  labels = 140,
  queue_time,
  rotation,
};

// async-profiler's numbers, which its converter takes for granted.
enum class JfrFrameType : uint8_t { interpreted, compiled, inlined, native, cpp, kernel, c1 };

inline void put_type(jfr::Encoder& out, JfrType type) {
  out.put_long(static_cast<uint64_t>(type));
}

// The JDK does not read metadata again that has the id of the one before.
void put_metadata_event(jfr::Encoder& out, uint64_t time_ns, uint64_t id);

}  // namespace hotlens::agent
