// Tells a thread that parks for a lock from one that waits for work, a latch or a future.
#pragma once

#include <jni.h>

#include <vector>

namespace hotlens::agent {

// It holds classes of the JDK, and is never destroyed.
class LockClasses {
 public:
  explicit LockClasses(JNIEnv* jni);

  // What the thread is parking for, if that is a lock. Else null.
  jobject lock_awaited_by(JNIEnv* jni, jobject thread) const;

  bool is_virtual(JNIEnv* jni, jobject thread) const {
    return virtual_thread_ != nullptr && jni->IsInstanceOf(thread, virtual_thread_) != 0;
  }

 private:
  bool is_lock(JNIEnv* jni, jobject blocker) const;

  jclass ownable_;
  jclass virtual_thread_;
  jfieldID blocker_ = nullptr;
  jfieldID owner_ = nullptr;
  std::vector<jclass> known_synchronizers_;
  jclass stamped_lock_;
};

}  // namespace hotlens::agent
