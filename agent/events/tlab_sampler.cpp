// Samples allocations on JDK 8, whose JVMTI cannot. The JVM tells its own AllocTracer of each
// object that does not fit in the thread's allocation buffer (TLAB), and the agent takes over those
// calls.
#include "agent/events/event_source.h"
#include "agent/events/gate.h"
#include "agent/events/lottery.h"
#include "agent/native/call_patch.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

// Both functions take the Klass and at most four more words. Update 262 added the object's address
// as the second.
using Tracer = void (*)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

struct Hook {
  Tracer original = nullptr;
  unsigned size_position = 0;
  std::optional<CallPatch> patch;
};

class TlabSampler;
Gate<TlabSampler> gate;

// For an object in a new buffer, and for one outside.
std::array<Hook, 2>& hooks = *new std::array<Hook, 2>();

struct ThreadFields {
  Fact allocated_bytes, buffer, start, top, desired_words;
};

class TlabSampler final : public EventSource {
 public:
  TlabSampler(const SourceSetup& setup, const ThreadFields& fields)
      : jvm_(setup.jvm), sink_(setup.sink), counters_(setup.storage.counters()), fields_(fields) {
    lottery_.set_interval(setup.options.events.heap_interval_bytes);
    pthread_key_create(&charged_key_, nullptr);
    gate.open(*this);
  }

  ~TlabSampler() override {
    gate.close();
    for (const Hook& hook : hooks) {
      hook.patch->undo();
    }
    pthread_key_delete(charged_key_);
  }

  // The thread is inside the JVM, where it must call neither JNI nor JVMTI.
  void take(uint64_t type, uint64_t size, bool is_outside) {
    const uint64_t bytes = charge(size, is_outside);
    if (!lottery_.draws(bytes)) {
      return;
    }

    const Layout& layout = *jvm_.layout;
    const uint64_t name = layout.pool.class_name.of(type);
    sink_.record({SampleKind::allocation,
                  now_ns(),
                  {reinterpret_cast<const char*>(name + layout.pool.symbol_text.value()),
                   layout.pool.symbol_size.of<uint16_t>(name)},
                  {.size = size, .scale = lottery_.scale_of(bytes) * bytes / size}});
  }

 private:
  // The bytes that this object stands for. The first that does not fit in a buffer is picked by
  // its size, and so stands for what has filled it. A huge one would never fit, and says nothing.
  uint64_t charge(uint64_t size, bool is_outside) const {
    const uint64_t thread = jvm_.vm_threads->current();
    const uint64_t buffer = thread + fields_.buffer.value();
    const uint64_t usual_size = 8 * fields_.desired_words.of(buffer);

    // The JVM has counted an object outside already, and has not set up a new buffer yet.
    const uint64_t before = fields_.allocated_bytes.of(thread) + fields_.top.of(buffer) -
                            fields_.start.of(buffer) - (is_outside ? size : 0);

    // The word is one more than the bytes charged, so that a new thread has none.
    const auto word = reinterpret_cast<uint64_t>(pthread_getspecific(charged_key_));
    const uint64_t pending = word != 0 ? before - std::min(word - 1, before) : 0;
    const bool stands_for_buffer =
        !is_outside || (2 * size < usual_size && 2 * pending > usual_size);
    const uint64_t taken = stands_for_buffer ? pending : 0;
    pthread_setspecific(charged_key_, reinterpret_cast<void*>(before - pending + taken + size + 1));

    // More than any buffer holds has been allocated by code that does not call the JVM.
    const uint64_t unseen = taken > 4 * usual_size ? taken - usual_size : 0;
    counters_.add(Counter::allocations_not_seen, unseen);
    return size + taken - unseen;
  }

  Jvm& jvm_;
  EventSink& sink_;
  Counters& counters_;
  const ThreadFields fields_;
  pthread_key_t charged_key_ = {};
  Lottery lottery_;
};

template <bool is_outside>
void on_allocation(uint64_t type, uint64_t second, uint64_t third, uint64_t fourth,
                   uint64_t fifth) {
  const Hook& hook = hooks[is_outside ? 1 : 0];
  const uint64_t size = std::array{type, second, third, fourth}[hook.size_position];

  gate.pass([&](TlabSampler& sampler) { sampler.take(type, size, is_outside); });
  hook.original(type, second, third, fourth, fifth);
}

void prepare_hook(const Module& jvm, bool is_outside) {
  const std::string_view prefix =
      is_outside ? "_ZN11AllocTracer34send_allocation_outside_tlab_eventE11KlassHandle"
                 : "_ZN11AllocTracer33send_allocation_in_new_tlab_eventE11KlassHandle";
  const ElfSection* table = jvm.file().find_section(".symtab");
  Hook& hook = hooks[is_outside ? 1 : 0];

  for (uint64_t index = 0;
       table != nullptr && !hook.patch && index < jvm.file().symbol_count(*table); ++index) {
    const ElfSymbol symbol = jvm.file().symbol(*table, index);
    if (!symbol.name.starts_with(prefix) || symbol.name.find('.') != std::string_view::npos) {
      continue;
    }

    const bool has_address = symbol.name.substr(prefix.size()).starts_with("P8HeapWord");
    const Tracer replacement = is_outside ? on_allocation<true> : on_allocation<false>;
    hook = {.original = reinterpret_cast<Tracer>(jvm.load_bias() + symbol.value),
            .size_position = (is_outside ? 1U : 2U) + (has_address ? 1 : 0),
            .patch = CallPatch::prepare(jvm, jvm.load_bias() + symbol.value,
                                        reinterpret_cast<void*>(replacement))};
  }
}

std::optional<ThreadFields> find_thread_fields(const Module& jvm) {
  const VmStructs structs = VmStructs::read(jvm);
  bool has_all = true;
  const auto field = [&](std::string_view name) {
    const auto offset = structs.find(name);
    has_all &= offset.has_value();
    return Fact(offset.value_or(0));
  };

  const ThreadFields fields = {field("Thread::_allocated_bytes"), field("Thread::_tlab"),
                               field("ThreadLocalAllocBuffer::_start"),
                               field("ThreadLocalAllocBuffer::_top"),
                               field("ThreadLocalAllocBuffer::_desired_size")};
  return has_all ? std::optional(fields) : std::nullopt;
}

}  // namespace

StartedSource start_tlab_sampler(const SourceSetup& setup) {
  const auto fields =
      setup.sink.walks_by_itself() ? find_thread_fields(*setup.jvm.library) : std::nullopt;
  if (fields) {
    prepare_hook(*setup.jvm.library, false);
    prepare_hook(*setup.jvm.library, true);
  }
  if (!fields || !hooks[0].patch || !hooks[1].patch) {
    return Error{
        "before JDK 11, alloc needs HotSpot on x86-64, with a libjvm.so that is not stripped"};
  }

  auto sampler = std::make_unique<TlabSampler>(setup, *fields);
  if (!hooks[0].patch->apply() || !hooks[1].patch->apply()) {
    return Error::from_errno("cannot change the JVM's code to sample allocations");
  }
  return {std::move(sampler)};
}

}  // namespace hotlens::agent
