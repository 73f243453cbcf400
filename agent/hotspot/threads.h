// Finds HotSpot's own object for a thread.
#pragma once

#include <pthread.h>

#include "agent/hotspot/layout.h"

namespace hotlens::agent {

// What a walk needs to know about the thread whose stack it is.
struct VmThread {
  uint64_t java_thread =
      0;               // Zero for a collector's thread, and for one that the JVM does not own.
  RuntimeRange stack;  // Empty if it is not known.
};

class VmThreads {
 public:
  // Learns from the calling thread, whose JavaThread and JNIEnv these are.
  static std::optional<VmThreads> learn(const Layout& layout, uint64_t java_thread, void* jni);

  // The calling thread's Thread, or zero. Safe in a signal handler.
  uint64_t current() const { return reinterpret_cast<uint64_t>(pthread_getspecific(key_)); }

  // These need a fault guard.
  VmThread describe(uint64_t thread) const;
  pid_t id_of(uint64_t thread) const;

 private:
  VmThreads(const Layout& layout, pthread_key_t key, uint64_t jni_offset, uint64_t jni_functions)
      : layout_(&layout), key_(key), jni_offset_(jni_offset), jni_functions_(jni_functions) {}

  const Layout* layout_;
  pthread_key_t key_;

  // Only a JavaThread has a JNIEnv inside it.
  uint64_t jni_offset_;
  uint64_t jni_functions_;
};

}  // namespace hotlens::agent
