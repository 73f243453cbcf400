// Times the waits of virtual threads for sockets. Such a thread makes no blocking call: one fails
// with EAGAIN, and the thread leaves its carrier until the JDK's poller finds the socket ready.
#pragma once

#include "agent/jvm/jvm.h"
#include "agent/storage/sample_log.h"

namespace hotlens::agent {

struct SocketCall {
  SampleKind kind;
  int descriptor;
  uint64_t start_ns;
};

// There is at most one at a time. It does nothing in a JVM without virtual threads.
class VirtualSocketWaits {
 public:
  // Called when a thread is back, which may have waited for something else after all.
  using OnResume = void (*)(JNIEnv* jni, const SocketCall& wait);

  VirtualSocketWaits(Jvm& jvm, OnResume on_resume);
  VirtualSocketWaits(const VirtualSocketWaits&) = delete;
  ~VirtualSocketWaits();

  static void note_would_block(const SocketCall& call);

  // For OnResume. It looks at the stack.
  static bool has_waited_for_poller(JNIEnv* jni);
};

}  // namespace hotlens::agent
