// Listens in on HotSpot's calls to its AllocTracer, one for each object that does not fit in what
// is left of the thread's allocation buffer (TLAB).
#pragma once

#include <functional>
#include <memory>

#include "agent/native/module.h"
#include "agent/system/result.h"

namespace hotlens::agent {

struct SlowAllocation {
  uint64_t type = 0;  // The Klass.
  uint64_t size = 0;
  bool is_outside = false;  // Otherwise it opens a new buffer.

  // Zero before JDK 8u262.
  uint64_t object = 0;
  uint64_t thread = 0;
};

// There is at most one at a time.
class AllocTracer {
 public:
  // It runs inside the JVM, where it must call neither JNI nor JVMTI.
  using Listener = std::function<void(const SlowAllocation&)>;

  static Result<std::unique_ptr<AllocTracer>> start(const Module& jvm, Listener listener);

  explicit AllocTracer(Listener listener);
  AllocTracer(const AllocTracer&) = delete;
  ~AllocTracer();

 private:
  Listener listener_;
};

}  // namespace hotlens::agent
