// Puts together the parts that sample by signals.
#include "agent/samplers/sampler.h"
#include "agent/samplers/signal_handler.h"
#include "agent/samplers/signal_route.h"
#include "agent/samplers/thread_hooks.h"
#include "agent/samplers/trap_policy.h"
#include "agent/samplers/wall_sampler.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

// A scan takes about a microsecond for each thread.
constexpr uint64_t pause_between_scans_per_thread_ns = millisecond_ns;

class SignalSampler final : public Sampler {
 public:
  SignalSampler(const SamplerSetup& setup, CpuPlan plan)
      : jvm_(setup.jvm),
        plan_(std::move(plan)),
        stacks_(setup.jvm, setup.storage, setup.options.depth_limit, setup.bell),
        threads_(plan_, setup.directory, setup.storage.counters()),
        route_(plan_.signal, plan_.uses_traps,
               [this](const siginfo_t& info, const ucontext_t& context) {
                 if (SampledThread* thread = threads_.find(SignalRoute::receiver_of(info))) {
                   take_samples(stacks_, plan_, *thread, info, context);
                 }
               }),
        watch_(threads_),
        wall_(stacks_, threads_, jvm_.modules) {}

  bool start_wall_clock(uint64_t interval_ns) { return wall_.start(interval_ns); }

  void maintain() override {
    threads_.use_signal(SignalRoute::reclaim());
    threads_.move_to_timers();

    if (now_ns() >= next_scan_ns_) {
      threads_.scan();
      next_scan_ns_ = now_ns() + threads_.size() * pause_between_scans_per_thread_ns;
    }
  }

  void name_threads(JNIEnv* jni) override {
    const JavaThreads& java_threads = *jvm_.java_threads;

    java_threads.for_each(jni, [&](jthread thread) {
      const JavaIdentity identity = java_threads.identity_of(jni, thread);
      const uint64_t vm_thread = java_threads.vm_thread_of(jni, thread);

      // The thread may end, and be freed, at any moment.
      pid_t id = 0;
      run_guarded([&] { id = vm_thread != 0 ? jvm_.vm_threads->id_of(vm_thread) : 0; });
      if (id > 0 && java_threads.vm_thread_of(jni, thread) == vm_thread) {
        threads_.set_java_thread(id, identity, vm_thread);
      }
    });
  }

  StackSource* stacks() override { return &stacks_; }

  uint32_t serial_of(pid_t id) const override {
    const SampledThread* thread = threads_.find(id);
    return thread != nullptr ? thread->serial : 0;
  }

 private:
  Jvm& jvm_;
  const CpuPlan plan_;

  // In this order, so that what takes samples ends before what it uses.
  StackSource stacks_;
  ThreadList threads_;
  SignalRoute route_;
  ThreadWatch watch_;
  WallSampler wall_;

  uint64_t next_scan_ns_ = 0;
};

}  // namespace

Result<std::unique_ptr<Sampler>> start_signal_sampler(const SamplerSetup& setup, JNIEnv* jni) {
  install_fault_guard();
  setup.jvm.modules.refresh();
  hook_thread_creation(*setup.jvm.library);

  CpuPlan plan = setup.plan;
  plan.signal = SignalRoute::unshared_signal(plan.signal);
  plan.uses_traps = plan.mechanism == Mechanism::perf && !setup.options.has_chosen_signal &&
                    are_traps_safe(setup.jvm.modules, *setup.jvm.library);
  if (plan.uses_traps) {
    hook_library_loading(*setup.jvm.library);
  }

  auto sampler = std::make_unique<SignalSampler>(setup, plan);
  sampler->maintain();
  sampler->name_threads(jni);

  const uint64_t wall_interval_ns = setup.options.wall_interval_ns;
  if (wall_interval_ns != 0 && !sampler->start_wall_clock(wall_interval_ns)) {
    return Error{"cannot start the wall clock's thread"};
  }
  return {std::move(sampler)};
}

}  // namespace hotlens::agent
