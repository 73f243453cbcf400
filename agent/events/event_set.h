// The events of one recording that are not taken by a clock, such as alloc and lock.
#pragma once

#include "agent/events/event_source.h"

namespace hotlens::agent {

// One thread at a time may call it, and that also swaps the storage.
class EventSet {
 public:
  // Does what can be done only before the JVM has started.
  static void prepare(Jvm& jvm, const EventOptions& wanted);

  // The sampler must outlive it.
  static Result<std::unique_ptr<EventSet>> start(const SamplerSetup& setup, Sampler& sampler,
                                                 JNIEnv* jni);

  EventSet(const SamplerSetup& setup, Sampler& sampler);
  EventSet(const EventSet&) = delete;

  // Leaves the last lists of what is still held in the storage.
  ~EventSet();

  // Call about ten times a second.
  void maintain();

  EventSink& sink() { return sink_; }

 private:
  void write_lists(Generation& generation);

  JavaVM* vm_;
  Storage& storage_;
  EventSink sink_;
  std::vector<std::unique_ptr<EventSource>> sources_;
  std::vector<Inventory*> inventories_;
  uint64_t next_list_ns_;
};

}  // namespace hotlens::agent
