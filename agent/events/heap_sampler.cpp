// Samples allocations of Java objects through JVMTI's SampledObjectAlloc.
#include "agent/events/gate.h"
#include "agent/events/live_objects.h"
#include "agent/events/sample_distance.h"
#include "agent/events/throttle.h"
#include "agent/jvm/class_name.h"
#include "agent/jvm/subscription.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

constexpr jint interval_of_the_jvm = 512 << 10;

class HeapSampler;
Gate<HeapSampler> gate;
Subscription& subscription = *new Subscription();

class HeapSampler final : public EventSource {
 public:
  explicit HeapSampler(const SourceSetup& setup)
      : sink_(setup.sink), jvm_(setup.jvm), wanted_(setup.options.events) {
    if (wanted_.has_live) {
      live_.emplace(setup);
    } else if (!wanted_.has_set_heap_interval) {
      throttle_.emplace(now_ns());
    }

    if (!distance_.start(jvm_, setup.jni, wanted_.heap_interval_bytes)) {
      setup.storage.counters().add(Counter::heap_sampler_not_mended);
    }

    gate.open(*this);
    subscription.set_heap_sampling_interval(static_cast<jint>(wanted_.heap_interval_bytes));
    subscription.listen(sampled_object_alloc_event, on_allocation);
  }

  ~HeapSampler() override {
    gate.close();
    subscription.set_heap_sampling_interval(interval_of_the_jvm);
    subscription.close();
  }

  void maintain() override {
    if (throttle_) {
      throttle_->adapt(now_ns());
    }
  }

  Inventory* inventory() override { return live_ ? &live_->inventory() : nullptr; }

 private:
  static void JNICALL on_allocation(jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread /*thread*/,
                                    jobject object, jclass type, jlong size) {
    gate.pass([&](HeapSampler& sampler) { sampler.take(jni, object, type, size); });
  }

  // The distances between the JVM's sample points are exponential, and an object is sampled if it
  // holds at least one of them.
  double scale_of(uint64_t size) const {
    return -1 / std::expm1(-static_cast<double>(size) / wanted_.heap_interval_bytes);
  }

  // Zero if the sample is dropped. Objects of like size are mostly of one class and place.
  double throttled(double scale, uint64_t size) {
    const auto bytes = static_cast<uint64_t>(scale * static_cast<double>(size));
    return throttle_ ? scale * throttle_->scale_of(bytes, std::bit_width(size)) : scale;
  }

  void take(JNIEnv* jni, jobject object, jclass type, uint64_t size) {
    const uint64_t address = peek(reinterpret_cast<uint64_t>(object));
    distance_.after_sample(jvm_, address);

    const double scale = throttled(scale_of(size), size);
    if (scale == 0) {
      return;
    }

    const ClassName name(jvm_.jvmti, type);
    const Occurrence allocation = {SampleKind::allocation,
                                   now_ns(),
                                   name.text(),
                                   {.size = size, .address = address, .scale = scale}};
    if (live_) {
      live_->follow(jni, object, allocation, wanted_.has_alloc);
    } else {
      sink_.record(allocation);
    }
  }

  EventSink& sink_;
  const Jvm& jvm_;
  const EventOptions wanted_;
  std::optional<LiveObjects> live_;
  std::optional<Throttle> throttle_;
  SampleDistance distance_;
};

}  // namespace

StartedSource start_heap_sampler(const SourceSetup& setup) {
  if (subscription.acquire(setup.jvm.vm, Capability::sampled_allocations)) {
    return {std::make_unique<HeapSampler>(setup)};
  }

  if (!setup.jvm.has_heap_sampling()) {
    return Error{"live needs JDK 11 or later"};
  }
  return Error{"cannot sample allocations: the JVM lets one agent do so, and another one does"};
}

}  // namespace hotlens::agent
