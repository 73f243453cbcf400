// What plain JNI and JVMTI tell about Java threads.
#pragma once

#include <jvmti.h>

#include <functional>

#include "agent/storage/thread_directory.h"

namespace hotlens::agent {

// Frees the local references that are made during its life.
class LocalFrame {
 public:
  explicit LocalFrame(JNIEnv* jni) : jni_(jni) { jni_->PushLocalFrame(64); }
  LocalFrame(const LocalFrame&) = delete;
  ~LocalFrame() { jni_->PopLocalFrame(nullptr); }

 private:
  JNIEnv* jni_;
};

// Null if there is no such class.
inline jclass find_class(JNIEnv* jni, const char* name) {
  jclass type = jni->FindClass(name);
  jni->ExceptionClear();
  return type;
}

// An array or a text that JVMTI has allocated.
template <typename Value>
class JvmtiMemory {
 public:
  explicit JvmtiMemory(jvmtiEnv* jvmti, Value* values = nullptr) : jvmti_(jvmti), values_(values) {}
  JvmtiMemory(const JvmtiMemory&) = delete;
  ~JvmtiMemory() { jvmti_->Deallocate(reinterpret_cast<unsigned char*>(values_)); }

  Value** out() { return &values_; }
  Value* get() const { return values_; }

 private:
  jvmtiEnv* jvmti_;
  Value* values_;
};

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
