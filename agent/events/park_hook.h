// Stands in for Unsafe.park, in which the locks of java.util.concurrent wait.
#pragma once

#include "agent/jvm/jvm.h"

namespace hotlens::agent {

using ParkFunction = void(JNICALL*)(JNIEnv*, jobject unsafe, jboolean is_absolute, jlong time);

// Sets `original` before the first call of the hook. The hook stays: each change of a native
// method's function leaves its compiled wrapper behind in the code cache.
Failure hook_park(Jvm& jvm, JNIEnv* jni, ParkFunction hook, ParkFunction& original);

}  // namespace hotlens::agent
