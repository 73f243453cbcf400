#include "agent/samplers/signal_handler.h"

#include "agent/labels/thread_labels.h"
#include "agent/samplers/signal_context.h"
#include "agent/samplers/signal_route.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

// Signals of one number merge while they wait, so any of them may stand for several causes.
class Handling {
 public:
  Handling(StackSource& stacks, const CpuPlan& plan, SampledThread& thread, const siginfo_t& info)
      : stacks_(stacks),
        plan_(plan),
        thread_(thread),
        counters_(stacks.storage().counters()),
        lease_(stacks.storage()),
        buffered_(buffered_counter(thread)),
        cpu_weight_(buffered_ != nullptr ? 0 : weight_of(info)),
        wall_weight_(thread.wall_request.exchange(0)) {}

  void run(const Registers& registers) {
    const bool has_cpu_sample =
        buffered_ != nullptr ? buffered_->has_overflows() : cpu_weight_ != 0;
    if (!has_cpu_sample && wall_weight_ == 0) {
      return;
    }
    is_first_overflow_ = has_cpu_sample && thread_.cpu.settle(plan_);
    if (plan_.may_move_to_timers && thread_.cpu.counter() != nullptr) {
      thread_.switches.update();
    }

    // If walks take longer than the interval, the thread would never get to run.
    const uint64_t position =
        registers.program_counter.address.value ^ registers[host_roles.stack_pointer] << 16;
    const KeptStack slow = std::exchange(thread_.slow_walk, {});
    if (slow.generation == lease_.generation().number && thread_.slow_walk_position == position &&
        time_ns_ - thread_.slow_walk_end_ns < shortest_interval_ns / 2) {
      return record_all(registers, [&](std::span<const uint64_t>) { return slow.stack; });
    }

    const auto record = [&](const Trace& trace, StackEnd /*end*/) {
      record_all(registers, [&](auto kernel_frames) { return trace.intern_stack(kernel_frames); });

      if (plan_.is_clock && now_ns() - time_ns_ > plan_.interval / 2) {
        thread_.slow_walk_position = position;
        thread_.slow_walk = {trace.generation(), trace.intern_stack()};
        thread_.slow_walk_end_ns = now_ns();
      }
    };
    if (!stacks_.walk(lease_, registers, stacks_.current_vm_thread(), record)) {
      counters_.add(Counter::handlers_busy, cpu_weight_ + wall_weight_);
    }
  }

 private:
  static const PerfCounter* buffered_counter(const SampledThread& thread) {
    const PerfCounter* counter = thread.cpu.counter();
    return counter != nullptr && counter->has_buffer() ? counter : nullptr;
  }

  static uint32_t weight_of(const siginfo_t& info) {
    if (info.si_code == SI_TIMER) {
      return 1 + info.si_overrun;
    }
    return SignalRoute::is_from_counter(info) ? 1 : 0;
  }

  template <typename StackWith>
  void record_all(const Registers& registers, StackWith stack_with) {
    const std::span<const uint64_t> no_kernel_frames;
    const SampleKind kind = plan_.is_clock ? SampleKind::cpu : SampleKind::perf_event;

    if (cpu_weight_ != 0) {
      record(kind, stack_with(no_kernel_frames), cpu_weight_, ThreadState::runnable);
    }
    if (wall_weight_ != 0) {
      record(SampleKind::wall, stack_with(no_kernel_frames), wall_weight_,
             was_blocked(registers) ? ThreadState::sleeping : ThreadState::runnable);
    }

    PerfCounter::Overflow overflow;
    for (size_t count = 0; buffered_ != nullptr && buffered_->take_overflow(overflow); ++count) {
      // Until now the counter has run with its first period, which may be very short.
      if (is_first_overflow_ && count > 0) {
        continue;
      }

      if (overflow.lost != 0) {
        counters_.add(Counter::kernel_buffer_full, overflow.lost);
      } else {
        const std::span<const uint64_t> frames(overflow.kernel_frames.data(),
                                               overflow.kernel_frame_count);
        record(kind, stack_with(frames), 1, ThreadState::runnable);
      }
    }
  }

  void record(SampleKind kind, EntryId stack, uint32_t weight, ThreadState state) const {
    const EntryId labels =
        labels_of_thread(thread_.id, stacks_.current_vm_thread(), lease_.generation().entries);
    lease_.record({time_ns_, thread_.serial, stack, weight, kind, state, labels});
  }

  StackSource& stacks_;
  const CpuPlan& plan_;
  SampledThread& thread_;
  Counters& counters_;
  const Storage::Lease lease_;
  const PerfCounter* const buffered_;
  const uint32_t cpu_weight_;
  const uint32_t wall_weight_;
  const uint64_t time_ns_ = now_ns();
  bool is_first_overflow_ = false;
};

}  // namespace

void take_samples(StackSource& stacks, const CpuPlan& plan, SampledThread& thread,
                  const siginfo_t& info, const ucontext_t& context) {
  // A fault that is blocked would end the process. The mask is restored when the handler returns.
  if (sigismember(&context.uc_sigmask, SIGSEGV) != 0 ||
      sigismember(&context.uc_sigmask, SIGBUS) != 0) {
    sigset_t faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    sigaddset(&faults, SIGBUS);
    pthread_sigmask(SIG_UNBLOCK, &faults, nullptr);
  }

  const Registers registers = registers_of(context);
  stacks.prefetch(registers);
  Handling(stacks, plan, thread, info).run(registers);
}

}  // namespace hotlens::agent
