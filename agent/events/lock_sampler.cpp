// Samples the time that threads wait for monitors and for the locks of java.util.concurrent.
#include "agent/events/event_source.h"
#include "agent/events/gate.h"
#include "agent/events/lock_classes.h"
#include "agent/events/lottery.h"
#include "agent/events/park_hook.h"
#include "agent/jvm/class_name.h"
#include "agent/jvm/subscription.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

// From this release on, a virtual thread leaves its carrier while it waits for a monitor.
constexpr jint jni_version_24 = 24 << 16;

class LockSampler;
Gate<LockSampler> gate;
Subscription& subscription = *new Subscription();

// These are set once, before the first callback.
const LockClasses* classes = nullptr;
ParkFunction original_park = nullptr;
pthread_key_t wait_start_key;
bool monitors_unmount = false;

class LockSampler final : public EventSource {
 public:
  explicit LockSampler(const SourceSetup& setup) : sink_(setup.sink), jvmti_(setup.jvm.jvmti) {
    lottery_.set_interval(*setup.options.events.lock_interval_ns);
    gate.open(*this);
  }

  ~LockSampler() override {
    gate.close();
    subscription.close();
  }

  void end_wait(JNIEnv* jni, SampleKind kind, jobject lock, uint64_t start_ns, int64_t timeout) {
    // Of a wait that began in an earlier recording, only the rest belongs to this one.
    start_ns = std::max(start_ns, start_ns_);
    const uint64_t duration_ns = now_ns() - start_ns;
    if (!lottery_.draws(duration_ns)) {
      return;
    }

    const ClassName name(jvmti_, jni->GetObjectClass(lock));
    sink_.record({kind,
                  start_ns,
                  name.text(),
                  {.duration_ns = duration_ns,
                   .address = peek(reinterpret_cast<uint64_t>(lock)),
                   .scale = lottery_.scale_of(duration_ns),
                   .timeout = timeout}});
  }

  uint64_t start_ns() const { return start_ns_; }

 private:
  EventSink& sink_;
  jvmtiEnv* jvmti_;
  const uint64_t start_ns_ = now_ns();
  Lottery lottery_;
};

// The start of a wait is kept with the thread, and has the kind of wait in its lowest bit.
void note_start(SampleKind kind, bool is_virtual) {
  auto* word = reinterpret_cast<void*>(now_ns() << 1 | (kind == SampleKind::park ? 1 : 0));
  if (is_virtual) {
    subscription.jvmti()->SetThreadLocalStorage(nullptr, word);
  } else {
    pthread_setspecific(wait_start_key, word);
  }
}

// Zero if the thread has begun no such wait.
uint64_t take_start(SampleKind kind, bool is_virtual) {
  void* pointer = pthread_getspecific(wait_start_key);
  if (is_virtual) {
    pointer = nullptr;
    subscription.jvmti()->GetThreadLocalStorage(nullptr, &pointer);
  }

  const auto word = reinterpret_cast<uint64_t>(pointer);
  if (word == 0 || (word % 2 == 1) != (kind == SampleKind::park)) {
    return 0;
  }

  if (is_virtual) {
    subscription.jvmti()->SetThreadLocalStorage(nullptr, nullptr);
  } else {
    pthread_setspecific(wait_start_key, nullptr);
  }
  return word >> 1;
}

// A start from before this recording may be that of a wait whose end was not seen.
void end_noted_wait(JNIEnv* jni, SampleKind kind, jobject lock, uint64_t start_ns) {
  gate.pass([&](LockSampler& sampler) {
    if (lock != nullptr && start_ns >= sampler.start_ns()) {
      sampler.end_wait(jni, kind, lock, start_ns, 0);
    }
  });
}

void JNICALL on_monitor_wanted(jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread thread,
                               jobject /*monitor*/) {
  note_start(SampleKind::monitor_wait, monitors_unmount && classes->is_virtual(jni, thread));
}

void JNICALL on_monitor_entered(jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread thread, jobject monitor) {
  const bool is_virtual = monitors_unmount && classes->is_virtual(jni, thread);
  end_noted_wait(jni, SampleKind::monitor_wait, monitor,
                 take_start(SampleKind::monitor_wait, is_virtual));
}

// Not inlined, so that a park for anything else is a tail call and leaves no frame of the agent.
[[gnu::noinline]] bool park_if_for_lock(JNIEnv* jni, jobject unsafe, jboolean is_absolute,
                                        jlong time) {
  jthread thread = nullptr;
  subscription.jvmti()->GetCurrentThread(&thread);
  jobject lock = classes->lock_awaited_by(jni, thread);
  if (lock == nullptr) {
    return false;
  }

  const uint64_t start_ns = now_ns();
  original_park(jni, unsafe, is_absolute, time);
  gate.pass([&](LockSampler& sampler) {
    sampler.end_wait(jni, SampleKind::park, lock, start_ns, is_absolute != 0 ? -time : time);
  });
  return true;
}

void JNICALL park(JNIEnv* jni, jobject unsafe, jboolean is_absolute, jlong time) {
  if (!gate.is_open() || !park_if_for_lock(jni, unsafe, is_absolute, time)) {
    original_park(jni, unsafe, is_absolute, time);
  }
}

// A virtual thread parks by leaving its carrier.
void on_unmount(JNIEnv* jni, jthread thread) {
  if (classes->lock_awaited_by(jni, thread) != nullptr) {
    note_start(SampleKind::park, true);
  }
}

void on_mount(JNIEnv* jni, jthread thread) {
  if (const uint64_t start_ns = take_start(SampleKind::park, true)) {
    end_noted_wait(jni, SampleKind::park, classes->lock_awaited_by(jni, thread), start_ns);
  }
}

}  // namespace

StartedSource start_lock_sampler(const SourceSetup& setup) {
  if (classes == nullptr) {
    classes = new LockClasses(setup.jni);
    monitors_unmount = setup.jni->GetVersion() >= jni_version_24;
    pthread_key_create(&wait_start_key, nullptr);
  }

  if (Failure failure = hook_park(setup.jvm, setup.jni, park, original_park)) {
    return *failure;
  }
  if (!subscription.acquire(setup.jvm.vm, Capability::monitor_events)) {
    return Error{"cannot record locks: this JVM does not report contended monitors"};
  }

  auto sampler = std::make_unique<LockSampler>(setup);
  subscription.listen(JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, on_monitor_entered);
  subscription.listen(JVMTI_EVENT_MONITOR_CONTENDED_ENTER, on_monitor_wanted);

  if (subscription.acquire(setup.jvm.vm, Capability::virtual_threads)) {
    subscription.listen_to_virtual_threads<on_mount, on_unmount>();
  }
  return {std::move(sampler)};
}

}  // namespace hotlens::agent
