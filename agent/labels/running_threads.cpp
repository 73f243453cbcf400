#include "agent/labels/running_threads.h"

#include <bit>
#include <cstdarg>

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

// JDK 21 put can_support_virtual_threads after the last bit that older headers name.
jvmtiCapabilities virtual_thread_capability() {
  constexpr unsigned bit = 44;
  return std::bit_cast<jvmtiCapabilities>(std::array<uint64_t, 2>{uint64_t{1} << bit, 0});
}

void release(jvmtiEnv* jvmti, const jvmtiExtensionEventInfo& event) {
  const JvmtiMemory<char> id(jvmti, event.id);
  const JvmtiMemory<char> description(jvmti, event.short_description);
  const JvmtiMemory<jvmtiParamInfo> parameters(jvmti, event.params);

  for (const jvmtiParamInfo& parameter : std::span(event.params, event.param_count)) {
    const JvmtiMemory<char> name(jvmti, parameter.name);
  }
}

void listen_to(jvmtiEnv* jvmti, std::string_view name, jvmtiExtensionEvent callback) {
  JvmtiMemory<jvmtiExtensionEventInfo> events(jvmti);
  jint count = 0;
  jvmti->GetExtensionEvents(&count, events.out());

  for (const jvmtiExtensionEventInfo& event : std::span(events.get(), count)) {
    if (event.id == name) {
      // The index is past the enumerators of older headers.
      const auto set_mode = reinterpret_cast<jvmtiError (*)(jvmtiEnv*, jint, jint, jthread, ...)>(
          jvmti->functions->SetEventNotificationMode);
      jvmti->SetExtensionEventCallback(event.extension_event_index, callback);
      set_mode(jvmti, JVMTI_ENABLE, event.extension_event_index, nullptr);
    }
    release(jvmti, event);
  }
}

}  // namespace

RunningThreads::RunningThreads(Jvm& jvm, JNIEnv* jni) : jvm_(jvm), java_threads_(jvm.jvmti, jni) {
  instance = this;
  if (jvm.vm->GetEnv(reinterpret_cast<void**>(&jvmti_), JVMTI_VERSION_1_1) != JNI_OK) {
    return;
  }

  jvmtiEventCallbacks callbacks = {};
  callbacks.ThreadEnd = on_thread_end;
  jvmti_->SetEventCallbacks(&callbacks, sizeof callbacks);
  jvmti_->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_THREAD_END, nullptr);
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
    const VmStructs structs = VmStructs::read(*jvm_.library);
    running_id_offset_ = structs.find("JavaThread::_monitor_owner_id").value_or(0);
  }
  if (running_id_offset_ == 0 && jvmti_ != nullptr) {
    listen_to_mounts();
  }
}

void RunningThreads::listen_to_mounts() {
  const jvmtiCapabilities capability = virtual_thread_capability();
  jvmti_->AddCapabilities(&capability);

  listen_to(jvmti_, "com.sun.hotspot.events.VirtualThreadUnmount", on_unmount);
  listen_to(jvmti_, "com.sun.hotspot.events.VirtualThreadMount", on_mount);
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

// NOLINTBEGIN(modernize-avoid-variadic-functions): JVMTI's form for an extension event

void RunningThreads::on_mount(jvmtiEnv* jvmti, ...) {
  va_list arguments;
  va_start(arguments, jvmti);
  auto* jni = va_arg(arguments, JNIEnv*);
  auto* thread = va_arg(arguments, jthread);
  va_end(arguments);

  instance->set_current(instance->java_threads_.id_of(jni, thread));
}

void RunningThreads::on_unmount(jvmtiEnv* /*jvmti*/, ...) {
  instance->set_current(0);
}

// NOLINTEND(modernize-avoid-variadic-functions)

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
