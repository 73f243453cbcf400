// Samples the waits that a program reports for its tasks through the Java API.
#pragma once

#include <jni.h>

namespace hotlens::agent {

// For a wait that ends now. Does nothing unless the event `queue` is being recorded.
void JNICALL record_queue_time(JNIEnv* jni, jclass declarer, jclass task, jlong wait_ns);

}  // namespace hotlens::agent
