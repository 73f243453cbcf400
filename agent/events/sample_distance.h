// Mends the distance from one heap sample of a thread to the next. It is exponential, so it can be
// drawn anew at any object without bias.
//
// JDK 11 to 24 lose count of it whenever an object goes outside the thread's buffer. With small
// buffers or many large arrays, some sizes are then off by 40%. So the agent draws it at each
// object that does not fit.
//
// JDK 25 counts on while nobody samples, and keeps a distance that was drawn for another interval.
// So the agent draws it once for each thread that is there at the start.
#pragma once

#include "agent/events/alloc_tracer.h"
#include "agent/hotspot/allocation_fields.h"
#include "agent/jvm/jvm.h"

namespace hotlens::agent {

class SampleDistance {
 public:
  // Call before the sampling begins. False if the JVM needs mending, and that is not possible.
  bool start(const Jvm& jvm, JNIEnv* jni, uint64_t interval_bytes);

  // JDK 11 also shortens the distance that follows a sample. Call it in the sample's callback.
  void after_sample(const Jvm& jvm, uint64_t object) const;

 private:
  bool start_tracer(const Jvm& jvm);
  void mend(const SlowAllocation& allocation) const;
  void restart(const JavaThreads& threads, JNIEnv* jni, jthread java_thread) const;
  uint64_t draw(uint64_t thread, uint64_t salt) const;

  // No table has the words of the JVM's sampler, but it has their neighbours.
  uint64_t& sampler_word(uint64_t thread, size_t index) const;
  uint64_t& bytes_since_sample_point(uint64_t thread) const;

  double interval_bytes_ = 0;
  AllocationFields fields_;

  // JDK 11 sets none in the buffer after an object has gone outside.
  bool forgets_sample_point_ = false;

  std::unique_ptr<AllocTracer> tracer_;
};

}  // namespace hotlens::agent
