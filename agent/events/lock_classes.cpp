#include "agent/events/lock_classes.h"

#include <algorithm>

#include "agent/jvm/references.h"

namespace hotlens::agent {
namespace {

jclass keep_class(JNIEnv* jni, const char* name) {
  return static_cast<jclass>(jni->NewGlobalRef(find_class(jni, name)));
}

}  // namespace

LockClasses::LockClasses(JNIEnv* jni)
    : ownable_(keep_class(jni, "java/util/concurrent/locks/AbstractOwnableSynchronizer")),
      virtual_thread_(keep_class(jni, "java/lang/BaseVirtualThread")),
      blocker_(find_field(jni, find_class(jni, "java/lang/Thread"), "parkBlocker",
                          "Ljava/lang/Object;")),
      owner_(find_field(jni, ownable_, "exclusiveOwnerThread", "Ljava/lang/Thread;")),
      stamped_lock_(keep_class(jni, "java/util/concurrent/locks/StampedLock")) {
  for (const char* name : {"java/util/concurrent/locks/ReentrantLock$Sync",
                           "java/util/concurrent/locks/ReentrantReadWriteLock$Sync",
                           "java/util/concurrent/Semaphore$Sync"}) {
    if (jclass type = keep_class(jni, name)) {
      known_synchronizers_.push_back(type);
    }
  }
}

bool LockClasses::is_lock(JNIEnv* jni, jobject blocker) const {
  const auto is_a = [&](jclass type) {
    return type != nullptr && jni->IsInstanceOf(blocker, type) != 0;
  };
  if (!is_a(ownable_)) {
    return is_a(stamped_lock_);
  }

  // Any other synchronizer is a lock while a thread owns it.
  return std::ranges::any_of(known_synchronizers_, is_a) ||
         (owner_ != nullptr && jni->GetObjectField(blocker, owner_) != nullptr);
}

jobject LockClasses::lock_awaited_by(JNIEnv* jni, jobject thread) const {
  jobject blocker =
      thread != nullptr && blocker_ != nullptr ? jni->GetObjectField(thread, blocker_) : nullptr;
  return blocker != nullptr && is_lock(jni, blocker) ? blocker : nullptr;
}

}  // namespace hotlens::agent
