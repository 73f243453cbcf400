// Samples allocations on JDK 8, whose JVMTI cannot: those that do not fit in the thread's buffer.
#include "agent/events/alloc_tracer.h"
#include "agent/events/event_source.h"
#include "agent/events/lottery.h"
#include "agent/hotspot/allocation_fields.h"
#include "agent/hotspot/flags.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

class TlabSampler final : public EventSource {
 public:
  TlabSampler(const SourceSetup& setup, const AllocationFields& fields)
      : jvm_(setup.jvm), sink_(setup.sink), counters_(setup.storage.counters()), fields_(fields) {
    lottery_.set_interval(setup.options.events.heap_interval_bytes);
    pthread_key_create(&charged_key_, nullptr);
  }

  ~TlabSampler() override {
    tracer_.reset();
    pthread_key_delete(charged_key_);
  }

  Failure start() {
    auto tracer =
        AllocTracer::start(*jvm_.library, [this](const SlowAllocation& slow) { take(slow); });
    if (!tracer) {
      return tracer.error();
    }

    tracer_ = std::move(*tracer);
    return std::nullopt;
  }

 private:
  void take(const SlowAllocation& allocation) {
    const uint64_t size = allocation.size;
    const uint64_t bytes = charge(size, allocation.is_outside);
    if (!lottery_.draws(bytes)) {
      return;
    }

    const Layout& layout = *jvm_.layout;
    const uint64_t name = layout.pool.class_name.of(allocation.type);
    sink_.record({SampleKind::allocation,
                  now_ns(),
                  {reinterpret_cast<const char*>(name + layout.pool.symbol_text.value()),
                   layout.pool.symbol_size.of<uint16_t>(name)},
                  {.size = size, .scale = lottery_.scale_of(bytes) * bytes / size}});
  }

  // The bytes that this object stands for. The first to cross the end of a buffer is picked by its
  // size, and so stands for all up to that end. A huge one would cross it anywhere, and stands only
  // for itself, as do those that cross it again.
  uint64_t charge(uint64_t size, bool is_outside) const {
    const uint64_t thread = jvm_.vm_threads->current();
    const uint64_t top = fields_.top.of(thread);
    const uint64_t usual_size = 8 * fields_.desired_words.of(thread);

    // The JVM has counted an object outside already, and has not set up a new buffer yet.
    const uint64_t before = fields_.allocated_bytes.of(thread) + top - fields_.start.of(thread) -
                            (is_outside ? size : 0);

    // The word is one more than the bytes charged, so that a new thread has none.
    const auto word = reinterpret_cast<uint64_t>(pthread_getspecific(charged_key_));
    const uint64_t pending = word != 0 ? before - std::min(word - 1, before) : 0;

    const bool is_first_to_cross = 2 * size < usual_size && 2 * pending > usual_size;
    const uint64_t own = is_first_to_cross ? std::min(size, fields_.end.of(thread) - top) : size;
    const uint64_t taken = is_first_to_cross || !is_outside ? pending : 0;
    pthread_setspecific(charged_key_, reinterpret_cast<void*>(before - pending + taken + own + 1));

    // More than any buffer holds has been allocated by code that does not call the JVM.
    const uint64_t unseen = taken > 4 * usual_size ? taken - usual_size : 0;
    counters_.add(Counter::allocations_not_seen, unseen);
    return own + taken - unseen;
  }

  Jvm& jvm_;
  EventSink& sink_;
  Counters& counters_;
  const AllocationFields fields_;
  pthread_key_t charged_key_ = {};
  Lottery lottery_;
  std::unique_ptr<AllocTracer> tracer_;
};

}  // namespace

StartedSource start_tlab_sampler(const SourceSetup& setup) {
  const auto fields = setup.sink.walks_by_itself()
                          ? AllocationFields::find(setup.jvm.read_structs())
                          : std::nullopt;
  if (!fields || !fields->desired_words.exists()) {
    return Error{"before JDK 11, alloc needs HotSpot and the agent's own stack walker"};
  }
  if (!read_flag(*setup.jvm.layout, "UseTLAB").value_or(true)) {
    return Error{"before JDK 11, alloc cannot see allocations under -XX:-UseTLAB"};
  }

  auto sampler = std::make_unique<TlabSampler>(setup, *fields);
  if (const Failure failure = sampler->start()) {
    return Error{"cannot record alloc before JDK 11: " + failure->message};
  }
  return {std::move(sampler)};
}

}  // namespace hotlens::agent
