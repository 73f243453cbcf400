// The JVM that the agent runs in, and what has been learnt about it. It is never destroyed.
#pragma once

#include "agent/hotspot/stub_names.h"
#include "agent/hotspot/threads.h"
#include "agent/jvm/java_threads.h"
#include "agent/native/modules.h"

namespace hotlens::agent {

struct Jvm {
  // May be called before the JVM has started.
  Jvm(JavaVM* its_vm, jvmtiEnv* its_jvmti);

  // Call on a Java thread, once the JVM has started. Later calls do nothing.
  void learn_threads(JNIEnv* jni);

  // Tells which library is the JVM.
  void* some_function() const {
    return reinterpret_cast<void*>(jvmti->functions->GetVersionNumber);
  }

  // Read anew at each call: few need them after the start, and they are large.
  VmStructs read_structs() const;

  std::string version() const;

  // The major one, which from 9 on is the JDK's release.
  int jvmti_version() const;
  bool has_heap_sampling() const { return jvmti_version() >= 11; }

  JavaVM* vm;
  jvmtiEnv* jvmti;
  Modules modules;
  const Module* library = nullptr;

  // Without a layout, or without `vm_threads`, stacks can be had only through JVMTI.
  std::optional<Layout> layout;
  std::string why_no_layout;

  std::optional<JavaThreads> java_threads;
  std::optional<VmThreads> vm_threads;

  // JVMTI's events keep these up to date.
  StubNames stub_names;
  std::atomic<uint32_t> collections = 0;
};

}  // namespace hotlens::agent
