#include "agent/samplers/wall_sampler.h"

#include "agent/labels/thread_labels.h"
#include "agent/samplers/signal_route.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

// With more threads, they take turns, and each sample weighs more.
constexpr size_t most_threads_a_tick = 256;

struct SystemCall {
  long number = -1;
  Registers registers;
};

// The file holds `running`, or the call's number, its arguments, the stack pointer and the program
// counter. See proc(5).
std::optional<SystemCall> find_blocking_call(pid_t id) {
  const std::string text = read_text_file("/proc/self/task/" + std::to_string(id) + "/syscall");
  const size_t pc = text.rfind(' ');
  const size_t sp = pc != std::string::npos ? text.rfind(' ', pc - 1) : pc;
  if (sp == std::string::npos) {
    return std::nullopt;
  }

  SystemCall call = {.number = std::strtol(text.c_str(), nullptr, 10)};
  call.registers.set(host_roles.stack_pointer, std::strtoull(&text[sp], nullptr, 16));
  call.registers.program_counter.address = {std::strtoull(&text[pc], nullptr, 16)};
  return call;
}

}  // namespace

bool WallSampler::start(uint64_t interval_ns) {
  return worker_.start("hotlens wall", [this, interval_ns] { run(interval_ns); });
}

void WallSampler::run(uint64_t interval_ns) {
  const pid_t own_id = current_thread_id();
  uint64_t due_ns = now_ns() + interval_ns;

  for (uint64_t round = 0; worker_.sleep_until(due_ns); ++round) {
    const uint64_t ticks = 1 + (now_ns() - due_ns) / interval_ns;
    const uint64_t turns = 1 + threads_.size() / most_threads_a_tick;
    due_ns += ticks * interval_ns;

    threads_.for_each([&](pid_t id) { return id != own_id && (id + round) % turns == 0; },
                      [&](SampledThread& thread) { visit(thread, ticks * turns); });
  }
}

void WallSampler::visit(SampledThread& thread, uint32_t weight) {
  const uint64_t cpu_ns = now_ns(cpu_clock_of(thread.id));
  const Storage::Lease lease(stacks_.storage());

  const bool has_slept_on =
      thread.sleeping.generation == lease.generation().number && thread.asleep_at_cpu_ns == cpu_ns;
  if (has_slept_on || walk_from_outside(lease, thread, cpu_ns)) {
    lease.record({now_ns(), thread.serial, thread.sleeping.stack, weight, SampleKind::wall,
                  ThreadState::sleeping, thread.sleeping_labels});
  } else {
    thread.wall_request += weight;
    SignalRoute::send(thread.id);
  }
}

bool WallSampler::walk_from_outside(const Storage::Lease& lease, SampledThread& thread,
                                    uint64_t cpu_ns) {
  thread.sleeping = {};
  const auto call = find_blocking_call(thread.id);
  if (!call || modules_.find(call->registers.program_counter.address) == nullptr) {
    return false;
  }

  // Like the stack, they count only if the thread turns out to have stayed asleep.
  thread.sleeping_labels =
      labels_of_thread(thread.id, thread.vm_thread, lease.generation().entries);

  stacks_.walk(lease, call->registers, thread.vm_thread, [&](const Trace& trace, StackEnd end) {
    // The kernel does not tell the frame pointer, which a few walks need. A signal would, but only
    // a futex is sure to take no harm from one.
    const bool is_whole =
        (end == StackEnd::complete || end == StackEnd::depth_limit) && !trace.has_gap();
    const bool has_stayed = now_ns(cpu_clock_of(thread.id)) == cpu_ns;

    if (has_stayed && (is_whole || call->number != SYS_futex)) {
      thread.sleeping = {trace.generation(), trace.intern_stack()};
      thread.asleep_at_cpu_ns = cpu_ns;
    }
  });
  return thread.sleeping.generation != 0;
}

}  // namespace hotlens::agent
