// Takes the calling thread's stack through plain JVMTI, for a JVM whose internals are not known.
#pragma once

#include "agent/jvm/jvm.h"
#include "agent/samplers/jvmti_methods.h"

namespace hotlens::agent {

class JvmtiStacks {
 public:
  JvmtiStacks(Jvm& jvm, ThreadDirectory& directory, size_t depth_limit)
      : jvm_(jvm), directory_(directory), depth_limit_(depth_limit), methods_(jvm.jvmti) {}

  // A thread that the JVM does not know has one frame of unknown code.
  EntryId take(Generation& generation);

  // Its serial number. Zero if the JVM does not know it.
  uint32_t current_thread();

  // Nothing tells when they end, so each gets a new serial number from time to time.
  void forget_threads();

 private:
  Jvm& jvm_;
  ThreadDirectory& directory_;
  size_t depth_limit_;

  std::mutex stack_mutex_;
  JvmtiMethods methods_;
  Mapping workspace_ = Mapping::zeroed(sizeof(Workspace));

  std::mutex thread_mutex_;
  std::unordered_map<int64_t, uint32_t> serials_;
};

}  // namespace hotlens::agent
