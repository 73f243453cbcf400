#include "agent/labels/running_threads.h"

#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

// JVMTI's callbacks have no argument for it.
RunningThreads* instance = nullptr;

// A carrier needs its id at each mount.
pid_t cached_thread_id() {
  thread_local const pid_t id = current_thread_id();
  return id;
}

}  // namespace

RunningThreads::RunningThreads(Jvm& jvm, JNIEnv* jni) : jvm_(jvm), java_threads_(jvm.jvmti, jni) {
  instance = this;
  if (subscription_.connect(jvm.vm)) {
    subscription_.listen(JVMTI_EVENT_THREAD_END, on_thread_end);
  }
}

int64_t RunningThreads::add_current(JNIEnv* jni, jthread thread, bool is_virtual) {
  const int64_t java_id = java_threads_.id_of(jni, thread);

  if (is_virtual) {
    std::call_once(first_virtual_thread_, [this] { follow_virtual_threads(); });
  }
  if (!is_virtual || running_id_offset_ == 0) {
    set_current(java_id);
  }
  return java_id;
}

// Since JDK 24, a carrier holds the id of the thread that runs on it. Before, it holds only the
// object, which a concurrent collector may be moving.
void RunningThreads::follow_virtual_threads() {
  if (jvm_.layout) {
    running_id_offset_ = jvm_.read_structs().find("JavaThread::_monitor_owner_id").value_or(0);
  }
  if (running_id_offset_ == 0 && subscription_.acquire(jvm_.vm, Capability::virtual_threads)) {
    subscription_.listen_to_virtual_threads<on_mount, on_unmount>();
  }
}

void RunningThreads::set_current(int64_t java_id) {
  if (auto* entry = by_kernel_id_.find(cached_thread_id())) {
    entry->value.store(java_id, std::memory_order_release);
    return;
  }

  const std::lock_guard lock(mutex_);
  by_kernel_id_.add(cached_thread_id(), java_id);
}

void RunningThreads::on_thread_end(jvmtiEnv* /*jvmti*/, JNIEnv* /*jni*/, jthread /*thread*/) {
  if (auto* entry = instance->by_kernel_id_.find(cached_thread_id())) {
    entry->id = 0;
  }
}

void RunningThreads::on_mount(JNIEnv* jni, jthread thread) {
  instance->set_current(instance->java_threads_.id_of(jni, thread));
}

void RunningThreads::on_unmount(JNIEnv* /*jni*/, jthread /*thread*/) {
  instance->set_current(0);
}

int64_t RunningThreads::read_from_jvm(uint64_t vm_thread) const {
  int64_t java_id = 0;

  run_guarded([&] {
    if (jvm_.vm_threads->describe(vm_thread).java_thread != 0) {
      java_id = peek<int64_t>(vm_thread + running_id_offset_);
    }
  });
  return java_id;
}

int64_t RunningThreads::find(pid_t id, uint64_t vm_thread) const {
  if (running_id_offset_ != 0 && vm_thread != 0) {
    return read_from_jvm(vm_thread);
  }

  const auto* entry = by_kernel_id_.find(id);
  return entry != nullptr ? entry->value.load() : 0;
}

int64_t RunningThreads::find_current() const {
  return find(current_thread_id(), jvm_.vm_threads ? jvm_.vm_threads->current() : 0);
}

}  // namespace hotlens::agent
