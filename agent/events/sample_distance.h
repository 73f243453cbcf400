// Mends the heap sampler of JDK 11 to 24.
//
// It loses count of the bytes up to its next sample whenever an object goes outside the thread's
// buffer. With small buffers or many large arrays, some sizes are then off by 40%. But
// the distance is exponential, so it can be drawn anew at any object without bias, and the agent
// does that at each one that does not fit.
#pragma once

#include "agent/events/alloc_tracer.h"
#include "agent/jvm/jvm.h"

namespace hotlens::agent {

class SampleDistance {
 public:
  // Does nothing in a JVM that needs no mending. False if it does, and that is not possible.
  bool start(const Jvm& jvm, uint64_t interval_bytes);

  // JDK 11 also shortens the distance that follows a sample. Call it in the sample's callback.
  void after_sample(const Jvm& jvm, uint64_t object) const;

 private:
  void mend(const SlowAllocation& allocation) const;
  uint64_t draw(uint64_t thread, uint64_t salt) const;

  double interval_bytes_ = 0;

  // JDK 11 sets none in the buffer after an object has gone outside.
  bool forgets_sample_point_ = false;

  // Offsets in a Thread.
  uint64_t allocated_bytes_ = 0;
  uint64_t bytes_until_sample_ = 0;
  uint64_t bytes_since_sample_point_ = 0;
  uint64_t top_ = 0;
  uint64_t end_ = 0;

  std::unique_ptr<AllocTracer> tracer_;
};

}  // namespace hotlens::agent
