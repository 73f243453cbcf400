#include "agent/jvm/subscription.h"

#include <span>
#include <utility>

#include "agent/jvm/java_threads.h"

namespace hotlens::agent {
namespace {

// The specification counts the functions from one.
constexpr size_t set_heap_sampling_interval_position = 156;

// Zero if the JVM has no such event.
jint find_extension_event(jvmtiEnv* jvmti, std::string_view name) {
  JvmtiMemory<jvmtiExtensionEventInfo> events(jvmti);
  jint count = 0;
  jint found = 0;
  jvmti->GetExtensionEvents(&count, events.out());

  for (const jvmtiExtensionEventInfo& event : std::span(events.get(), count)) {
    const JvmtiMemory<char> id(jvmti, event.id);
    const JvmtiMemory<char> description(jvmti, event.short_description);
    const JvmtiMemory<jvmtiParamInfo> parameters(jvmti, event.params);

    for (const jvmtiParamInfo& parameter : std::span(event.params, event.param_count)) {
      const JvmtiMemory<char> parameter_name(jvmti, parameter.name);
    }
    found = name == event.id ? event.extension_event_index : found;
  }
  return found;
}

}  // namespace

bool Subscription::connect(JavaVM* vm) {
  return jvmti_ != nullptr ||
         vm->GetEnv(reinterpret_cast<void**>(&jvmti_), JVMTI_VERSION_1_1) == JNI_OK;
}

bool Subscription::acquire(JavaVM* vm, Capability capability) {
  if (!connect(vm)) {
    return false;
  }

  const auto position = static_cast<unsigned>(capability);
  jvmtiCapabilities wanted = {};
  reinterpret_cast<uint8_t*>(&wanted)[position / 8] = 1 << position % 8;
  return jvmti_->AddCapabilities(&wanted) == JVMTI_ERROR_NONE;
}

bool Subscription::enable(int event) {
  events_.push_back(event);
  return jvmti_->SetEventNotificationMode(JVMTI_ENABLE, static_cast<jvmtiEvent>(event), nullptr) ==
         JVMTI_ERROR_NONE;
}

bool Subscription::set_callback(int event, void* callback) {
  // The JVM clears its table before it fills it, and an event in between would be lost.
  if (std::exchange(callbacks_[event - JVMTI_MIN_EVENT_TYPE_VAL], callback) != callback) {
    jvmti_->SetEventCallbacks(reinterpret_cast<const jvmtiEventCallbacks*>(callbacks_.data()),
                              sizeof callbacks_);
  }
  return enable(event);
}

bool Subscription::listen_to_extension(std::string_view extension, jvmtiExtensionEvent callback) {
  const jint event = find_extension_event(jvmti_, extension);
  return event != 0 && jvmti_->SetExtensionEventCallback(event, callback) == JVMTI_ERROR_NONE &&
         enable(event);
}

void Subscription::close() {
  if (jvmti_ == nullptr) {
    return;
  }

  for (const int event : std::exchange(events_, {})) {
    jvmti_->SetEventNotificationMode(JVMTI_DISABLE, static_cast<jvmtiEvent>(event), nullptr);
  }

  jvmtiCapabilities held = {};
  jvmti_->GetCapabilities(&held);
  jvmti_->RelinquishCapabilities(&held);
}

void Subscription::set_heap_sampling_interval(jint bytes) const {
  using Function = jvmtiError(JNICALL*)(jvmtiEnv*, jint);
  const auto* functions = reinterpret_cast<const Function*>(jvmti_->functions);
  functions[set_heap_sampling_interval_position - 1](jvmti_, bytes);
}

}  // namespace hotlens::agent
