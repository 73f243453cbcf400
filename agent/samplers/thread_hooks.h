// Tells a ThreadList of threads as they begin and end. JVMTI reports only Java threads, and a scan
// of /proc comes too late for a short-lived one.
#pragma once

#include "agent/native/module.h"
#include "agent/samplers/thread_list.h"

namespace hotlens::agent {

// There is at most one at a time.
class ThreadWatch {
 public:
  explicit ThreadWatch(ThreadList& threads);
  ThreadWatch(const ThreadWatch&) = delete;
  ~ThreadWatch();
};

bool are_threads_watched();

// Has the threads that the module creates announce themselves. It must stay loaded meanwhile.
void hook_thread_creation(const Module& module);

// Ends the use of SIGTRAP before the JVM loads a library that is not the JDK's.
void hook_library_loading(const Module& jvm_library);

// Call on the thread itself.
void note_java_thread(const JavaIdentity& identity, uint64_t vm_thread);

}  // namespace hotlens::agent
