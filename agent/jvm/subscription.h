// JVMTI capabilities and events that are held for one recording.
//
// They go by their numbers in the JVMTI specification, so that the headers of any JDK will do.
#pragma once

#include <jvmti.h>

#include <array>
#include <cstdarg>
#include <cstdint>
#include <string_view>
#include <vector>

namespace hotlens::agent {

// The position in jvmtiCapabilities.
enum class Capability : uint8_t {
  monitor_events = 28,
  sampled_allocations = 43,
  virtual_threads = 44,
};

constexpr int sampled_object_alloc_event = 86;

// It may be opened again and again, and is never destroyed: a callback may be on its way after
// close(). The JVM must know the calling thread.
class Subscription {
 public:
  // Enough for the events that need no capability.
  bool connect(JavaVM* vm);

  // False if the JVM lacks it, or has given it to another agent.
  bool acquire(JavaVM* vm, Capability capability);

  template <typename Callback>
  bool listen(int event, Callback* callback) {
    return set_callback(event, reinterpret_cast<void*>(callback));
  }

  // HotSpot's own events, for when a virtual thread has come to a carrier and before it leaves.
  using ThreadCallback = void(JNIEnv* jni, jthread thread);

  template <ThreadCallback* on_mount, ThreadCallback* on_unmount>
  void listen_to_virtual_threads() {
    listen_to_extension("com.sun.hotspot.events.VirtualThreadMount", forward<on_mount>);
    listen_to_extension("com.sun.hotspot.events.VirtualThreadUnmount", forward<on_unmount>);
  }

  // Ends the events and gives the capabilities back.
  void close();

  // Zero samples every allocation.
  void set_heap_sampling_interval(jint bytes) const;

  jvmtiEnv* jvmti() const { return jvmti_; }

 private:
  // NOLINTBEGIN(modernize-avoid-variadic-functions): the type of JVMTI's extensions
  template <ThreadCallback* callback>
  static void JNICALL forward(jvmtiEnv* jvmti, ...) {
    va_list arguments;
    va_start(arguments, jvmti);
    auto* jni = va_arg(arguments, JNIEnv*);
    callback(jni, va_arg(arguments, jthread));
    va_end(arguments);
  }
  // NOLINTEND(modernize-avoid-variadic-functions)

  bool listen_to_extension(std::string_view extension, jvmtiExtensionEvent callback);
  bool set_callback(int event, void* callback);
  bool enable(int event);

  jvmtiEnv* jvmti_ = nullptr;
  std::array<void*, sampled_object_alloc_event - JVMTI_MIN_EVENT_TYPE_VAL + 1> callbacks_ = {};
  std::vector<int> events_;
};

}  // namespace hotlens::agent
