#include "agent/jvm/java_threads.h"

namespace hotlens::agent {
namespace {

jfieldID find_thread_field(JNIEnv* jni, const char* name) {
  const LocalFrame frame(jni);
  return find_field(jni, find_class(jni, "java/lang/Thread"), name, "J");
}

}  // namespace

JavaThreads::JavaThreads(jvmtiEnv* jvmti, JNIEnv* jni)
    : jvmti_(jvmti),
      id_(find_thread_field(jni, "tid")),
      vm_thread_(find_thread_field(jni, "eetop")) {}

int64_t JavaThreads::id_of(JNIEnv* jni, jthread thread) const {
  if (id_ != nullptr) {
    return jni->GetLongField(thread, id_);
  }

  jint hash = 0;
  jvmti_->GetObjectHashCode(thread, &hash);
  return hash;
}

JavaIdentity JavaThreads::identity_of(JNIEnv* jni, jthread thread) const {
  const LocalFrame frame(jni);
  jvmtiThreadInfo info = {};
  jvmti_->GetThreadInfo(thread, &info);

  const JvmtiMemory<char> name(jvmti_, info.name);
  return {name.get() != nullptr ? name.get() : "", id_of(jni, thread)};
}

uint64_t JavaThreads::vm_thread_of(JNIEnv* jni, jthread thread) const {
  return vm_thread_ != nullptr ? jni->GetLongField(thread, vm_thread_) : 0;
}

void JavaThreads::for_each(JNIEnv* jni, const std::function<void(jthread)>& visit) const {
  const LocalFrame frame(jni);
  JvmtiMemory<jthread> threads(jvmti_);
  jint count = 0;

  if (jvmti_->GetAllThreads(&count, threads.out()) == JVMTI_ERROR_NONE) {
    for (jint index = 0; index < count; ++index) {
      visit(threads.get()[index]);
    }
  }
}

}  // namespace hotlens::agent
