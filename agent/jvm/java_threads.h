// What plain JNI and JVMTI tell about Java threads.
#pragma once

#include <functional>

#include "agent/jvm/references.h"
#include "agent/storage/thread_directory.h"

namespace hotlens::agent {

class JavaThreads {
 public:
  JavaThreads(jvmtiEnv* jvmti, JNIEnv* jni);

  // A null thread is the calling one.
  JavaIdentity identity_of(JNIEnv* jni, jthread thread) const;
  int64_t id_of(JNIEnv* jni, jthread thread) const;

  // HotSpot's JavaThread. Zero on another JVM, and once the thread has ended.
  uint64_t vm_thread_of(JNIEnv* jni, jthread thread) const;

  void for_each(JNIEnv* jni, const std::function<void(jthread)>& visit) const;

 private:
  jvmtiEnv* jvmti_;
  jfieldID id_;
  jfieldID vm_thread_;
};

}  // namespace hotlens::agent
