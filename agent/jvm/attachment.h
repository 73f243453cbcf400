// Gives the calling thread a JNIEnv.
#pragma once

#include <jni.h>

namespace hotlens::agent {

// Null if the JVM does not know the thread.
inline JNIEnv* jni_of_current_thread(JavaVM* vm) {
  JNIEnv* jni = nullptr;
  return vm->GetEnv(reinterpret_cast<void**>(&jni), JNI_VERSION_1_6) == JNI_OK ? jni : nullptr;
}

// Makes the thread a daemon of the JVM for a while, unless it is one of the JVM's already.
class Attachment {
 public:
  Attachment(JavaVM* vm, const char* thread_name) : vm_(vm), jni_(jni_of_current_thread(vm)) {
    JavaVMAttachArgs arguments = {JNI_VERSION_1_6, const_cast<char*>(thread_name), nullptr};
    is_temporary_ = jni_ == nullptr && vm->AttachCurrentThreadAsDaemon(
                                           reinterpret_cast<void**>(&jni_), &arguments) == JNI_OK;
  }

  Attachment(const Attachment&) = delete;
  ~Attachment() {
    if (is_temporary_) {
      vm_->DetachCurrentThread();
    }
  }

  // Null if the JVM has refused.
  JNIEnv* jni() const { return jni_; }

 private:
  JavaVM* vm_;
  JNIEnv* jni_;
  bool is_temporary_ = false;
};

}  // namespace hotlens::agent
