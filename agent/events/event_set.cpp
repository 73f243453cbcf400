#include "agent/events/event_set.h"

#include "agent/events/inventory.h"
#include "agent/hotspot/flags.h"
#include "agent/jvm/attachment.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

// For a JVM that is killed, as one that leaks often is.
constexpr uint64_t list_period_ns = 10 * second_ns;

using Start = StartedSource (*)(const SourceSetup&);

std::vector<Start> choose_sources(const Jvm& jvm, const EventOptions& wanted) {
  std::vector<Start> starts;

  if (wanted.has_live || (wanted.has_alloc && jvm.has_heap_sampling())) {
    starts.push_back(start_heap_sampler);
  } else if (wanted.has_alloc) {
    starts.push_back(start_tlab_sampler);
  }
  if (wanted.lock_interval_ns) {
    starts.push_back(start_lock_sampler);
  }
  if (wanted.socket_interval_ns) {
    starts.push_back(start_socket_sampler);
  }
  if (wanted.queue_interval_ns) {
    starts.push_back(start_queue_sampler);
  }
  if (wanted.native_interval_bytes) {
    starts.push_back(start_native_memory_sampler);
  }
  return starts;
}

}  // namespace

void EventSet::prepare(Jvm& jvm, const EventOptions& wanted) {
  jvmtiPhase phase = JVMTI_PHASE_LIVE;
  jvm.jvmti->GetPhase(&phase);

  // With it, JDK 8 generates stubs for C1 that allocate without calling the JVM.
  if (phase == JVMTI_PHASE_ONLOAD && wanted.has_alloc && jvm.layout) {
    set_flag(*jvm.layout, "FastTLABRefill", false);
  }
}

Result<std::unique_ptr<EventSet>> EventSet::start(const SamplerSetup& setup, Sampler& sampler,
                                                  JNIEnv* jni) {
  auto set = std::make_unique<EventSet>(setup, sampler);

  for (const Start start_source : choose_sources(setup.jvm, setup.options.events)) {
    const LocalFrame frame(jni);
    StartedSource source = start_source({setup, set->sink_, jni});
    if (!source) {
      return source.error();
    }

    if (Inventory* inventory = (*source)->inventory()) {
      set->inventories_.push_back(inventory);
    }
    set->sources_.push_back(std::move(*source));
  }
  return set;
}

EventSet::EventSet(const SamplerSetup& setup, Sampler& sampler)
    : vm_(setup.jvm.vm),
      storage_(setup.storage),
      sink_(setup, sampler),
      next_list_ns_(now_ns() + list_period_ns) {
  storage_.on_retire([this](Generation& generation) {
    write_lists(generation);
    for (Inventory* inventory : inventories_) {
      inventory->rescue_from(generation);
    }
  });
}

EventSet::~EventSet() {
  storage_.on_retire({});
  write_lists(storage_.current());

  if (!sources_.empty()) {
    const Attachment attachment(vm_, "hotlens writer");
    sources_.clear();
  }
}

void EventSet::write_lists(Generation& generation) {
  for (Inventory* inventory : inventories_) {
    inventory->write_list(generation, sink_.current_thread());
  }
  next_list_ns_ = now_ns() + list_period_ns;
}

void EventSet::maintain() {
  sink_.maintain();
  for (const auto& source : sources_) {
    source->maintain();
  }

  if (now_ns() >= next_list_ns_) {
    write_lists(storage_.current());
  }
}

}  // namespace hotlens::agent
