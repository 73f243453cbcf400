#include "agent/events/alloc_tracer.h"

#include <mutex>

#include "agent/events/gate.h"
#include "agent/native/call_patch.h"

namespace hotlens::agent {
namespace {

// The arguments are the Klass, the object, for a new buffer its size, the object's size and the
// thread. Older releases lack the object and the thread.
using Tracer = void (*)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

struct Hook {
  Tracer original = nullptr;
  bool has_object = false;
  std::optional<CallPatch> patch;
};

Gate<AllocTracer::Listener> gate;

// For an object in a new buffer, and for one outside.
std::array<Hook, 2>& hooks = *new std::array<Hook, 2>();

template <bool is_outside>
void on_allocation(uint64_t type, uint64_t second, uint64_t third, uint64_t fourth,
                   uint64_t fifth) {
  const Hook& hook = hooks[is_outside ? 1 : 0];
  const SlowAllocation allocation =
      hook.has_object ? SlowAllocation{type, is_outside ? third : fourth, is_outside, second,
                                       is_outside ? fourth : fifth}
                      : SlowAllocation{type, is_outside ? second : third, is_outside};

  gate.pass([&](const AllocTracer::Listener& listener) { listener(allocation); });
  hook.original(type, second, third, fourth, fifth);
}

void prepare_hooks(const Module& jvm) {
  const ElfSection* table = jvm.file().find_section(".symtab");
  const uint64_t count = table != nullptr ? jvm.file().symbol_count(*table) : 0;

  for (uint64_t index = 0; index < count; ++index) {
    const ElfSymbol symbol = jvm.file().symbol(*table, index);
    const auto mentions = [&](std::string_view part) {
      return symbol.name.find(part) != std::string_view::npos;
    };

    // A dot marks a part that the compiler has split off.
    if (!symbol.name.starts_with("_ZN11AllocTracer") || !mentions("_tlab") || mentions(".")) {
      continue;
    }

    const bool is_outside = mentions("outside");
    const uint64_t address = jvm.load_bias() + symbol.value;
    const Tracer replacement = is_outside ? on_allocation<true> : on_allocation<false>;
    hooks[is_outside ? 1 : 0] = {
        .original = reinterpret_cast<Tracer>(address),
        .has_object = mentions("HeapWord"),
        .patch = CallPatch::prepare(jvm, address, reinterpret_cast<void*>(replacement))};
  }
  jvm.release_pages();
}

}  // namespace

Result<std::unique_ptr<AllocTracer>> AllocTracer::start(const Module& jvm, Listener listener) {
  static std::once_flag once;
  std::call_once(once, prepare_hooks, jvm);
  if (!hooks[0].patch || !hooks[1].patch) {
    return Error{"libjvm.so has no symbols for its allocation tracer"};
  }

  auto tracer = std::make_unique<AllocTracer>(std::move(listener));
  if (!hooks[0].patch->apply() || !hooks[1].patch->apply()) {
    return Error::from_errno("the JVM's code cannot be changed");
  }
  return tracer;
}

AllocTracer::AllocTracer(Listener listener) : listener_(std::move(listener)) {
  gate.open(listener_);
}

AllocTracer::~AllocTracer() {
  gate.close();
  for (const Hook& hook : hooks) {
    hook.patch->undo();
  }
}

}  // namespace hotlens::agent
