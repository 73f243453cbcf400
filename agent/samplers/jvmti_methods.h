// Turns JVMTI's frames into entries of the storage.
#pragma once

#include <unordered_map>

#include "agent/jvm/java_threads.h"
#include "agent/storage/trace.h"

namespace hotlens::agent {

class JvmtiMethods {
 public:
  explicit JvmtiMethods(jvmtiEnv* jvmti) : jvmti_(jvmti) {}

  // The method is `<unloaded>` if its class went away since the stack was taken.
  EntryId frame_of(JNIEnv* jni, const jvmtiFrameInfo& frame, const Trace& trace);

  // It is cut if there are more frames than the trace takes.
  EntryId intern_stack(JNIEnv* jni, std::span<const jvmtiFrameInfo> frames, Trace& trace);

 private:
  EntryId copy(JNIEnv* jni, jmethodID method, const Trace& trace) const;
  std::vector<LineStart> lines_of(jmethodID method) const;

  jvmtiEnv* jvmti_;
  uint32_t generation_ = 0;
  std::unordered_map<jmethodID, EntryId> known_;
};

}  // namespace hotlens::agent
