// Subscribes to the JVMTI events that the agent needs, for the rest of the JVM's life.
#pragma once

#include "agent/jvm/jvm.h"

namespace hotlens::agent {

struct LifeCycle {
  void (*on_started)(JNIEnv* jni);
  void (*on_ending)(JNIEnv* jni);
};

void subscribe_to_events(Jvm& jvm, const LifeCycle& life_cycle);

// Asks for the stubs that were generated before the subscription. The JVM must have started.
void catch_up_with_stubs(Jvm& jvm);

}  // namespace hotlens::agent
