// A way to take samples. It runs from its creation to its destruction.
#pragma once

#include <memory>

#include "agent/jvm/jvm.h"
#include "agent/samplers/cpu_plan.h"
#include "agent/storage/storage.h"

namespace hotlens::agent {

class StackSource;

class Sampler {
 public:
  virtual ~Sampler() = default;

  // Called about ten times a second, on a thread that the JVM does not know.
  virtual void maintain() {}

  // Brings the names of the Java threads up to date.
  virtual void name_threads(JNIEnv* /*jni*/) {}

  // For other events to share. Null and zero if it has none. Safe in a signal handler.
  virtual StackSource* stacks() { return nullptr; }
  virtual uint32_t serial_of(pid_t /*thread*/) const { return 0; }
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
