#include "agent/events/queue_sampler.h"

#include "agent/events/event_source.h"
#include "agent/events/gate.h"
#include "agent/events/lottery.h"
#include "agent/jvm/class_name.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

class QueueSampler;
Gate<QueueSampler> gate;

// Outside the gate, so that a wait that is not sampled writes to no shared memory.
Lottery lottery;

class QueueSampler final : public EventSource {
 public:
  explicit QueueSampler(const SourceSetup& setup) : sink_(setup.sink), jvmti_(setup.jvm.jvmti) {
    lottery.set_interval(*setup.options.events.queue_interval_ns);
    gate.open(*this);
  }

  ~QueueSampler() override { gate.close(); }

  // A wait that began before the recording counts whole, and is dated to the recording's start.
  void record(jclass task, uint64_t wait_ns) {
    const uint64_t end_ns = now_ns();
    const ClassName name(jvmti_, task);

    sink_.record({SampleKind::queue_wait,
                  end_ns - std::min(wait_ns, end_ns - start_ns_),
                  name.text(),
                  {.duration_ns = wait_ns, .scale = lottery.scale_of(wait_ns)}});
  }

 private:
  EventSink& sink_;
  jvmtiEnv* jvmti_;
  const uint64_t start_ns_ = now_ns();
};

}  // namespace

void record_queue_time(JNIEnv* /*jni*/, jclass /*declarer*/, jclass task, jlong wait_ns) {
  if (gate.is_open() && lottery.draws(wait_ns)) {
    gate.pass([&](QueueSampler& sampler) { sampler.record(task, wait_ns); });
  }
}

StartedSource start_queue_sampler(const SourceSetup& setup) {
  return {std::make_unique<QueueSampler>(setup)};
}

}  // namespace hotlens::agent
