#include "agent/events/jvmti_stacks.h"

#include "agent/jvm/attachment.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {

EntryId JvmtiStacks::take(Generation& generation) {
  JNIEnv* jni = jni_of_current_thread(jvm_.vm);
  const auto frames = std::make_unique_for_overwrite<jvmtiFrameInfo[]>(depth_limit_ + 1);
  jint count = 0;
  if (jni != nullptr) {
    jvm_.jvmti->GetStackTrace(nullptr, 0, static_cast<jint>(depth_limit_ + 1), frames.get(),
                              &count);
  }

  const std::lock_guard lock(stack_mutex_);
  Trace trace(generation, *workspace_.as<Workspace>(), depth_limit_);
  if (count == 0) {
    trace.add_gap();
  }
  return methods_.intern_stack(jni, {frames.get(), static_cast<size_t>(count)}, trace);
}

uint32_t JvmtiStacks::current_thread() {
  JNIEnv* jni = jni_of_current_thread(jvm_.vm);
  if (jni == nullptr) {
    return 0;
  }

  const LocalFrame frame(jni);
  jthread thread = nullptr;
  if (jvm_.jvmti->GetCurrentThread(&thread) != JVMTI_ERROR_NONE || thread == nullptr) {
    return 0;
  }

  const JavaIdentity identity = jvm_.java_threads->identity_of(jni, thread);
  const std::lock_guard lock(thread_mutex_);
  uint32_t& serial = serials_[identity.id];
  if (serial == 0) {
    serial = directory_.add(0);
    directory_.set_java_identity(serial, identity);
  }
  return serial;
}

void JvmtiStacks::forget_threads() {
  const std::lock_guard lock(thread_mutex_);
  for (const auto& [id, serial] : std::exchange(serials_, {})) {
    directory_.mark_ended(serial);
  }
}

}  // namespace hotlens::agent
