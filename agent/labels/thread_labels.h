// Where samplers get the labels of a thread. They last for the JVM's life, across recordings.
#pragma once

#include "agent/jvm/jvm.h"
#include "agent/labels/label_set.h"

namespace hotlens::agent {

// These give a value for Sample::labels. They are safe in a signal handler, and cost nothing in a
// program that sets no labels.
EntryId current_labels(InternTable& entries);
EntryId labels_of_thread(pid_t id, uint64_t vm_thread, InternTable& entries);
EntryId labels_of_java_thread(int64_t java_id, InternTable& entries);

struct LabelOwner {
  jthread thread;
  bool is_virtual;
};

// For the Java API: a direct ByteBuffer over a LabelBlock for the calling thread. It takes over
// from the buffer `previous`, unless that is null.
jobject open_label_block(Jvm& jvm, JNIEnv* jni, LabelOwner owner, uint32_t capacity,
                         jobject previous);

}  // namespace hotlens::agent
