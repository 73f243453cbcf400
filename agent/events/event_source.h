// One kind of event that threads report by themselves. It runs from its start to its destruction.
#pragma once

#include "agent/events/event_sink.h"

namespace hotlens::agent {

class Inventory;

class EventSource {
 public:
  // The JVM knows the calling thread, unless it has refused it.
  virtual ~EventSource() = default;

  // Called about ten times a second, on a thread that the JVM does not know.
  virtual void maintain() {}

  // What it keeps track of until it is freed, if anything.
  virtual Inventory* inventory() { return nullptr; }
};

struct SourceSetup : SamplerSetup {
  EventSink& sink;
  JNIEnv* jni;  // Only for the start.
};

using StartedSource = Result<std::unique_ptr<EventSource>>;

// `alloc` and `live` through JVMTI, from JDK 11 on.
StartedSource start_heap_sampler(const SourceSetup& setup);

// `alloc` on JDK 8.
StartedSource start_tlab_sampler(const SourceSetup& setup);

StartedSource start_lock_sampler(const SourceSetup& setup);
StartedSource start_native_memory_sampler(const SourceSetup& setup);
StartedSource start_queue_sampler(const SourceSetup& setup);
StartedSource start_socket_sampler(const SourceSetup& setup);

}  // namespace hotlens::agent
