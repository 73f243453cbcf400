#include "agent/events/event_sink.h"

#include <sys/prctl.h>

#include <csignal>

#include "agent/hotspot/frame_layout.h"
#include "agent/labels/thread_labels.h"
#include "agent/samplers/stack_source.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

// Those of the function that it is inlined into. The role lets the walker cache the address.
[[gnu::always_inline]] inline Registers own_registers() {
  uint64_t pc = 0;
  uint64_t sp = 0;
  uint64_t fp = 0;
#if defined(__x86_64__)
  asm volatile("mov %%rbp, %2; mov %%rsp, %1; lea (%%rip), %0" : "=r"(pc), "=r"(sp), "=r"(fp));
#else
  asm volatile("mov %2, x29; mov %1, sp; adr %0, .+4" : "=r"(pc), "=r"(sp), "=r"(fp));
#endif

  Registers registers;
  registers.program_counter = {{pc}, AddressRole::return_address};
  registers.set(host_roles.stack_pointer, sp);
  registers.set(host_roles.frame_pointer, fp);
  return registers;
}

// A fault that is blocked would end the process. The JVM's own threads never block it.
class UnblockedFaults {
 public:
  explicit UnblockedFaults(bool is_needed) : is_needed_(is_needed) {
    if (is_needed_) {
      sigset_t faults;
      sigemptyset(&faults);
      sigaddset(&faults, SIGSEGV);
      sigaddset(&faults, SIGBUS);
      pthread_sigmask(SIG_UNBLOCK, &faults, &mask_);
    }
  }

  UnblockedFaults(const UnblockedFaults&) = delete;
  ~UnblockedFaults() {
    if (is_needed_) {
      pthread_sigmask(SIG_SETMASK, &mask_, nullptr);
    }
  }

 private:
  bool is_needed_;
  sigset_t mask_;
};

// The stubs through which Java code has called the JVM, and the agent's own functions.
size_t count_frames_to_hide(const Trace& trace, const InternTable& entries, const Module* agent) {
  size_t count = 0;

  for (; count + 1 < trace.size() && trace[count] != 0; ++count) {
    const auto frame = entries.get<Frame>(trace[count]);
    const bool is_own =
        frame.kind == FrameKind::native && agent != nullptr && frame.owner == agent->index();
    if (!is_own && frame.kind != FrameKind::stub) {
      break;
    }
  }
  return count;
}

}  // namespace

EventSink::EventSink(const SamplerSetup& setup, Sampler& sampler)
    : jvm_(setup.jvm),
      storage_(setup.storage),
      directory_(setup.directory),
      sampler_(sampler),
      stacks_(sampler.stacks()),
      jvmti_stacks_(setup.jvm, setup.directory, setup.options.depth_limit),
      agent_(jvm_.modules.find({reinterpret_cast<uint64_t>(&count_frames_to_hide)})) {}

bool EventSink::has_java_frames(uint64_t vm_thread) const {
  const Layout& layout = *jvm_.layout;
  const uint64_t thread = jvm_.vm_threads->describe(vm_thread).java_thread;
  return thread != 0 && layout.anchor.sp.of(thread + layout.thread.anchor.value()) != 0;
}

std::optional<EntryId> EventSink::walk(const Storage::Lease& lease, Leaf leaf) {
  const uint64_t vm_thread = stacks_->current_vm_thread();
  const UnblockedFaults unblocked(vm_thread == 0);

  Registers registers = own_registers();
  if (leaf == Leaf::java) {
    run_guarded([&] {
      if (has_java_frames(vm_thread)) {
        registers.program_counter = Walker::at_last_java_frame;
      }
    });
  }

  std::optional<EntryId> stack;
  stacks_->walk(lease, registers, vm_thread, [&](Trace& trace, StackEnd /*end*/) {
    trace.erase(0, count_frames_to_hide(trace, lease.generation().entries, agent_));
    stack = trace.intern_stack();
  });
  return stack;
}

uint32_t EventSink::current_thread() {
  if (const uint32_t serial = stacks_ == nullptr ? jvmti_stacks_.current_thread() : 0) {
    return serial;
  }

  // The JVM's record of the id saves a system call.
  const uint64_t vm_thread = stacks_ != nullptr ? stacks_->current_vm_thread() : 0;
  pid_t id = 0;
  if (vm_thread != 0) {
    run_guarded([&] { id = jvm_.vm_threads->id_of(vm_thread); });
  }
  id = id > 0 ? id : current_thread_id();

  if (const uint32_t serial = sampler_.serial_of(id)) {
    return serial;
  }

  // The thread is about to end, or has not been found yet.
  std::array<char, 17> name = {};
  prctl(PR_GET_NAME, name.data());
  const uint32_t serial = directory_.add(id);
  directory_.mark_ended(serial, name.data());
  return serial;
}

std::optional<Sample> EventSink::capture(const Storage::Lease& lease,
                                         const Occurrence& occurrence) {
  Generation& generation = lease.generation();
  const auto stack =
      stacks_ != nullptr ? walk(lease, occurrence.leaf) : jvmti_stacks_.take(generation);

  EventDetail detail = occurrence.detail;
  detail.subject = generation.entries.intern(EntryType::text, as_bytes(occurrence.subject));

  const Sample sample = {.time_ns = occurrence.start_ns,
                         .thread = current_thread(),
                         .stack = stack.value_or(0),
                         .kind = occurrence.kind,
                         .labels = current_labels(generation.entries),
                         .detail = detail.store(generation.entries)};

  if (!is_stored(sample, detail)) {
    storage_.counters().add(stack ? Counter::storage_full : Counter::handlers_busy);
    return std::nullopt;
  }
  return sample;
}

void EventSink::record(const Occurrence& occurrence) {
  const Storage::Lease lease(storage_);
  if (const auto sample = capture(lease, occurrence)) {
    lease.record(*sample);
  }
}

}  // namespace hotlens::agent
