// Small helpers for what JNI and JVMTI hand out.
#pragma once

#include <jvmti.h>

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

// Null if there is no such class or field.
inline jfieldID find_field(JNIEnv* jni, jclass type, const char* name, const char* signature) {
  jfieldID field = type != nullptr ? jni->GetFieldID(type, name, signature) : nullptr;
  jni->ExceptionClear();
  return field;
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

}  // namespace hotlens::agent
