// A way to take samples. It runs from its creation to its destruction.
#pragma once

#include <memory>

#include "agent/jvm/jvm.h"
#include "agent/samplers/cpu_plan.h"
#include "agent/storage/storage.h"

namespace hotlens::agent {

class Sampler {
 public:
  virtual ~Sampler() = default;

  // Called about ten times a second, on a thread that the JVM does not know.
  virtual void maintain() {}

  // Brings the names of the Java threads up to date.
  virtual void name_threads(JNIEnv* /*jni*/) {}
};

struct SamplerSetup {
  Jvm& jvm;
  const Options& options;
  const CpuPlan& plan;
  Storage& storage;
  ThreadDirectory& directory;
  Bell& bell;  // Of the background thread.
};

// By signals and the agent's own walker. Needs the JVM's layout.
Result<std::unique_ptr<Sampler>> start_signal_sampler(const SamplerSetup& setup, JNIEnv* jni);

// Through plain JVMTI, which sees a thread only at a safepoint.
Result<std::unique_ptr<Sampler>> start_jvmti_sampler(const SamplerSetup& setup);

}  // namespace hotlens::agent
