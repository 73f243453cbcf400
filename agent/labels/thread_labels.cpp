#include "agent/labels/thread_labels.h"

#include "agent/labels/label_blocks.h"
#include "agent/labels/running_threads.h"

namespace hotlens::agent {
namespace {

struct Registry {
  Registry(Jvm& jvm, JNIEnv* jni) : running(jvm, jni) {}

  RunningThreads running;
  LabelBlocks blocks;
};

// Null until the first label, and never destroyed.
std::atomic<Registry*> registry = nullptr;

}  // namespace

EntryId current_labels(InternTable& entries) {
  const Registry* known = registry;
  return known != nullptr ? labels_of_java_thread(known->running.find_current(), entries) : 0;
}

EntryId labels_of_thread(pid_t id, uint64_t vm_thread, InternTable& entries) {
  const Registry* known = registry;
  return known != nullptr ? labels_of_java_thread(known->running.find(id, vm_thread), entries) : 0;
}

EntryId labels_of_java_thread(int64_t java_id, InternTable& entries) {
  const Registry* known = registry;
  return known != nullptr && java_id != 0 ? known->blocks.intern_labels_of(java_id, entries) : 0;
}

jobject open_label_block(Jvm& jvm, JNIEnv* jni, LabelOwner owner, uint32_t capacity,
                         jobject previous) {
  static std::once_flag once;
  std::call_once(once, [&] { registry = new Registry(jvm, jni); });
  Registry& known = *registry;
  const int64_t java_id = known.running.add_current(jni, owner.thread, owner.is_virtual);

  // No event tells the end of a virtual thread for free, so the collector finds the unused blocks.
  const auto is_unused = [jni](void* token) {
    auto* reference = static_cast<jweak>(token);
    const bool is_cleared = jni->IsSameObject(reference, nullptr) != 0;
    if (is_cleared) {
      jni->DeleteWeakGlobalRef(reference);
    }
    return is_cleared;
  };

  jobject buffer = nullptr;
  const auto make_token = [&](LabelBlock& block) -> void* {
    buffer = jni->NewDirectByteBuffer(&block, static_cast<jlong>(block.size_bytes()));
    return buffer != nullptr ? jni->NewWeakGlobalRef(buffer) : nullptr;
  };

  void* outgrown = previous != nullptr ? jni->GetDirectBufferAddress(previous) : nullptr;
  known.blocks.open(java_id, capacity, static_cast<LabelBlock*>(outgrown), make_token, is_unused);
  return buffer;
}

}  // namespace hotlens::agent
