#include "agent/jvm/events.h"

#include "agent/samplers/thread_hooks.h"

namespace hotlens::agent {
namespace {

struct Subscriber {
  Jvm& jvm;
  LifeCycle life_cycle;
};

// JVMTI's callbacks have no argument for it.
Subscriber* subscriber = nullptr;

void JNICALL on_vm_init(jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread /*thread*/) {
  subscriber->life_cycle.on_started(jni);
}

void JNICALL on_vm_death(jvmtiEnv* /*jvmti*/, JNIEnv* jni) {
  subscriber->life_cycle.on_ending(jni);
}

void note_thread(JNIEnv* jni, jthread thread, bool is_ending) {
  if (are_threads_watched()) {
    const JavaThreads& threads = *subscriber->jvm.java_threads;
    note_java_thread(threads.identity_of(jni, thread),
                     is_ending ? 0 : threads.vm_thread_of(jni, thread));
  }
}

void JNICALL on_thread_start(jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread thread) {
  note_thread(jni, thread, false);
}

void JNICALL on_thread_end(jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread thread) {
  note_thread(jni, thread, true);
}

void JNICALL on_collection(jvmtiEnv* /*jvmti*/) {
  subscriber->jvm.collections.fetch_add(1);
}

void JNICALL on_stub(jvmtiEnv* /*jvmti*/, const char* name, const void* start, jint size) {
  const RuntimeAddress address = {reinterpret_cast<uint64_t>(start)};
  subscriber->jvm.stub_names.add(name, {address, address + size});
}

// This comes before the first call into a JNI library, which cannot be unloaded meanwhile.
void JNICALL on_native_method(jvmtiEnv* /*jvmti*/, JNIEnv* /*jni*/, jthread /*thread*/,
                              jmethodID /*method*/, void* function, void** /*replacement*/) {
  Modules& modules = subscriber->jvm.modules;
  modules.refresh();

  if (const Module* library = modules.find({reinterpret_cast<uint64_t>(function)})) {
    hook_thread_creation(*library);
  }
}

// One at a time, so that a JVM that lacks one still grants the others.
void add_capabilities(jvmtiEnv* jvmti) {
  std::array<jvmtiCapabilities, 4> wanted = {};
  wanted[0].can_generate_garbage_collection_events = 1;
  wanted[1].can_generate_native_method_bind_events = 1;
  wanted[2].can_get_line_numbers = 1;
  wanted[3].can_get_thread_cpu_time = 1;

  for (const jvmtiCapabilities& capability : wanted) {
    jvmti->AddCapabilities(&capability);
  }
}

}  // namespace

void subscribe_to_events(Jvm& jvm, const LifeCycle& life_cycle) {
  subscriber = new Subscriber{jvm, life_cycle};
  add_capabilities(jvm.jvmti);

  jvmtiEventCallbacks callbacks = {};
  callbacks.VMInit = on_vm_init;
  callbacks.VMDeath = on_vm_death;
  callbacks.ThreadStart = on_thread_start;
  callbacks.ThreadEnd = on_thread_end;
  callbacks.GarbageCollectionStart = on_collection;
  callbacks.GarbageCollectionFinish = on_collection;
  callbacks.DynamicCodeGenerated = on_stub;
  callbacks.NativeMethodBind = on_native_method;
  jvm.jvmti->SetEventCallbacks(&callbacks, sizeof callbacks);

  for (const jvmtiEvent event :
       {JVMTI_EVENT_VM_INIT, JVMTI_EVENT_VM_DEATH, JVMTI_EVENT_THREAD_START, JVMTI_EVENT_THREAD_END,
        JVMTI_EVENT_GARBAGE_COLLECTION_START, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH,
        JVMTI_EVENT_DYNAMIC_CODE_GENERATED, JVMTI_EVENT_NATIVE_METHOD_BIND}) {
    jvm.jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr);
  }
}

void catch_up_with_stubs(Jvm& jvm) {
  static std::once_flag once;
  std::call_once(once, [&jvm] {
    jvm.jvmti->GenerateEvents(JVMTI_EVENT_DYNAMIC_CODE_GENERATED);
    if (jvm.layout) {
      jvm.stub_names.add_codelets(*jvm.layout);
    }
  });
}

}  // namespace hotlens::agent
