// Tells which Java thread, be it virtual or not, runs on a thread of the kernel.
#pragma once

#include <mutex>

#include "agent/jvm/jvm.h"
#include "agent/jvm/subscription.h"
#include "agent/labels/id_table.h"

namespace hotlens::agent {

// There is one, and it is never destroyed. It knows only the threads that have labels.
class RunningThreads {
 public:
  RunningThreads(Jvm& jvm, JNIEnv* jni);

  // Call on a thread before its first label. Returns Java's id.
  int64_t add_current(JNIEnv* jni, jthread thread, bool is_virtual);

  // Java's id, or zero. `vm_thread` is HotSpot's, or zero. Safe in a signal handler.
  int64_t find(pid_t id, uint64_t vm_thread) const;
  int64_t find_current() const;

 private:
  void follow_virtual_threads();
  void set_current(int64_t java_id);
  int64_t read_from_jvm(uint64_t vm_thread) const;

  static void JNICALL on_thread_end(jvmtiEnv* jvmti, JNIEnv* jni, jthread thread);
  static void on_mount(JNIEnv* jni, jthread thread);
  static void on_unmount(JNIEnv* jni, jthread thread);

  Jvm& jvm_;
  const JavaThreads java_threads_;
  Subscription subscription_;

  std::mutex mutex_;
  IdTable<int64_t> by_kernel_id_{1024};

  std::once_flag first_virtual_thread_;
  std::atomic<uint64_t> running_id_offset_ = 0;  // In a JavaThread.
};

}  // namespace hotlens::agent
