#include "agent/events/virtual_socket_waits.h"

#include <algorithm>

#include "agent/jvm/class_name.h"
#include "agent/jvm/subscription.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

// A wait in one word, which goes from the carrier to the virtual thread. The clock wraps round
// after 12 days.
struct PackedWait {
  uint64_t is_set : 1;
  uint64_t is_write : 1;
  uint64_t descriptor : 22;
  uint64_t start_us : 40;
};

constexpr uint64_t clock_mask = (uint64_t{1} << 40) - 1;

Subscription& subscription = *new Subscription();
std::atomic<VirtualSocketWaits::OnResume> listener = nullptr;
pthread_key_t carrier_key;

void on_unmount(JNIEnv* /*jni*/, jthread /*thread*/) {
  if (void* wait = pthread_getspecific(carrier_key)) {
    pthread_setspecific(carrier_key, nullptr);
    subscription.jvmti()->SetThreadLocalStorage(nullptr, wait);
  }
}

void on_mount(JNIEnv* jni, jthread /*thread*/) {
  void* word = nullptr;
  subscription.jvmti()->GetThreadLocalStorage(nullptr, &word);
  if (word == nullptr) {
    return;
  }
  subscription.jvmti()->SetThreadLocalStorage(nullptr, nullptr);

  const auto wait = std::bit_cast<PackedWait>(word);
  const uint64_t now_us = now_ns() / 1000;
  const uint64_t start_us = now_us - ((now_us - wait.start_us) & clock_mask);

  if (const auto on_resume = listener.load()) {
    on_resume(jni, {wait.is_write != 0 ? SampleKind::socket_write : SampleKind::socket_read,
                    static_cast<int>(wait.descriptor), start_us * 1000});
  }
}

}  // namespace

VirtualSocketWaits::VirtualSocketWaits(Jvm& jvm, OnResume on_resume) {
  static const int key_error = pthread_key_create(&carrier_key, nullptr);

  if (key_error == 0 && subscription.acquire(jvm.vm, Capability::virtual_threads)) {
    subscription.listen_to_virtual_threads<on_mount, on_unmount>();
    listener = on_resume;
  }
}

VirtualSocketWaits::~VirtualSocketWaits() {
  listener = nullptr;
  subscription.close();
}

void VirtualSocketWaits::note_would_block(const SocketCall& call) {
  if (listener.load(std::memory_order_acquire) != nullptr) {
    const PackedWait wait = {1, call.kind == SampleKind::socket_write ? 1U : 0U,
                             static_cast<uint64_t>(call.descriptor), now_ns() / 1000 & clock_mask};
    pthread_setspecific(carrier_key, std::bit_cast<void*>(wait));
  }
}

bool VirtualSocketWaits::has_waited_for_poller(JNIEnv* jni) {
  const LocalFrame local_frame(jni);
  jvmtiEnv* jvmti = subscription.jvmti();
  std::array<jvmtiFrameInfo, 12> frames = {};
  jint count = 0;
  jvmti->GetStackTrace(nullptr, 0, frames.size(), frames.data(), &count);

  return std::any_of(frames.begin(), frames.begin() + count, [&](const jvmtiFrameInfo& frame) {
    jclass holder = nullptr;
    jvmti->GetMethodDeclaringClass(frame.method, &holder);
    return ClassName(jvmti, holder).text() == "sun/nio/ch/Poller";
  });
}

}  // namespace hotlens::agent
