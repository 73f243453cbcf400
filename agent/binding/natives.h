// Binds the native methods of hotlens.jar, and those that JMH declares for async-profiler.
#pragma once

#include <jni.h>

namespace hotlens::agent {

// Binds those that the class declares. Returns the number that Native.PROTOCOL must equal.
jint bind_natives(JNIEnv* jni, jclass declarer);

// The same, for the class whose call of System.load or loadLibrary is under way.
void bind_natives_of_loading_class(JavaVM* vm);

}  // namespace hotlens::agent
