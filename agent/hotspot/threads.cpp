#include "agent/hotspot/threads.h"

#include <climits>

namespace hotlens::agent {

std::optional<VmThreads> VmThreads::learn(const Layout& layout, uint64_t java_thread, void* jni) {
  const auto environment = reinterpret_cast<uint64_t>(jni);

  // HotSpot keeps its thread under a POSIX key too, for its own signal handler.
  for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX && java_thread != 0; ++key) {
    if (reinterpret_cast<uint64_t>(pthread_getspecific(key)) == java_thread) {
      return VmThreads(layout, key, environment - java_thread, peek(environment));
    }
  }
  return std::nullopt;
}

VmThread VmThreads::describe(uint64_t thread) const {
  if (thread == 0) {
    return {};
  }

  const uint64_t base = layout_->thread.stack_base.of(thread);
  return {.java_thread = peek(thread + jni_offset_) == jni_functions_ ? thread : 0,
          .stack = {{base - layout_->thread.stack_size.of(thread)}, {base}}};
}

pid_t VmThreads::id_of(uint64_t thread) const {
  return layout_->thread.id.of<pid_t>(layout_->thread.os_thread.of(thread));
}

}  // namespace hotlens::agent
