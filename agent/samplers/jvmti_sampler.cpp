// Samples through GetAllStackTraces, for a JVM whose internals the agent does not know.
#include "agent/jvm/attachment.h"
#include "agent/labels/thread_labels.h"
#include "agent/samplers/jvmti_methods.h"
#include "agent/samplers/sampler.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

class JvmtiSampler final : public Sampler {
 public:
  explicit JvmtiSampler(const SamplerSetup& setup) : setup_(setup), methods_(setup.jvm.jvmti) {}

  bool start() {
    const bool has_clock = setup_.plan.interval != 0 || setup_.options.wall_interval_ns != 0;
    return !has_clock || worker_.start("hotlens jvmti", [this] { run_attached(); });
  }

 private:
  struct Thread {
    uint32_t serial = 0;
    uint64_t charged_cpu_ns = 0;
    uint64_t last_round = 0;
  };

  void run_attached() {
    const Attachment attachment(setup_.jvm.vm, "hotlens jvmti");
    jni_ = attachment.jni();

    if (jni_ != nullptr) {
      run();
    }
  }

  void run() {
    const uint64_t cpu_ns = setup_.plan.interval;
    const uint64_t wall_ns = setup_.options.wall_interval_ns;
    const uint64_t pause_ns =
        cpu_ns != 0 && wall_ns != 0 ? std::min(cpu_ns, wall_ns) : cpu_ns + wall_ns;
    uint64_t charged_wall_ns = now_ns();

    // The pause counts from the end of a round, so that the program runs between two safepoints.
    while (worker_.sleep_until(now_ns() + pause_ns)) {
      const uint64_t wall_weight = wall_ns != 0 ? (now_ns() - charged_wall_ns) / wall_ns : 0;
      charged_wall_ns += wall_weight * wall_ns;

      ++round_;
      sample_all(wall_weight);
      forget_ended_threads();
    }
  }

  void sample_all(uint32_t wall_weight) {
    const LocalFrame frame(jni_);
    JvmtiMemory<jvmtiStackInfo> stacks(setup_.jvm.jvmti);
    const auto depth = static_cast<jint>(setup_.options.depth_limit + 1);
    jint count = 0;

    if (setup_.jvm.jvmti->GetAllStackTraces(depth, stacks.out(), &count) == JVMTI_ERROR_NONE) {
      for (const jvmtiStackInfo& stack : std::span(stacks.get(), count)) {
        sample(stack, wall_weight);
      }
    }
  }

  uint64_t cpu_time_of(jthread thread) const {
    jlong cpu_ns = 0;
    setup_.jvm.jvmti->GetThreadCpuTime(thread, &cpu_ns);
    return cpu_ns;
  }

  Thread& find_thread(jthread java_thread) {
    const JavaThreads& java_threads = *setup_.jvm.java_threads;
    Thread& thread = threads_[java_threads.id_of(jni_, java_thread)];

    if (thread.serial == 0) {
      thread.serial = setup_.directory.add(0);
      thread.charged_cpu_ns = round_ == 1 ? cpu_time_of(java_thread) : 0;
      setup_.directory.set_java_identity(thread.serial,
                                         java_threads.identity_of(jni_, java_thread));
    }
    thread.last_round = round_;
    return thread;
  }

  // The CPU time that a thread has used goes to the next stack on which it is seen running.
  uint32_t take_cpu_weight(Thread& thread, jthread java_thread) const {
    const uint64_t interval_ns = setup_.plan.interval;
    const uint64_t cpu_ns = interval_ns != 0 ? cpu_time_of(java_thread) : 0;
    if (cpu_ns <= thread.charged_cpu_ns) {
      return 0;
    }

    const uint64_t weight = (cpu_ns - thread.charged_cpu_ns) / interval_ns;
    thread.charged_cpu_ns += weight * interval_ns;
    return weight;
  }

  void sample(const jvmtiStackInfo& stack, uint32_t wall_weight) {
    Thread& thread = find_thread(stack.thread);
    if (stack.frame_count == 0) {
      return;
    }

    const bool is_runnable = (stack.state & JVMTI_THREAD_STATE_RUNNABLE) != 0;
    const uint32_t cpu_weight = is_runnable ? take_cpu_weight(thread, stack.thread) : 0;
    if (cpu_weight == 0 && wall_weight == 0) {
      return;
    }

    const Storage::Lease lease(setup_.storage);
    const EntryId entry = intern(stack, lease);
    const ThreadState state = is_runnable ? ThreadState::runnable : ThreadState::sleeping;
    const EntryId labels = labels_of_java_thread(setup_.jvm.java_threads->id_of(jni_, stack.thread),
                                                 lease.generation().entries);

    if (cpu_weight != 0) {
      lease.record({now_ns(), thread.serial, entry, cpu_weight, SampleKind::cpu, state, labels});
    }
    if (wall_weight != 0) {
      lease.record({now_ns(), thread.serial, entry, wall_weight, SampleKind::wall, state, labels});
    }
  }

  EntryId intern(const jvmtiStackInfo& stack, const Storage::Lease& lease) {
    Trace trace(lease.generation(), *workspace_.as<Workspace>(), setup_.options.depth_limit);
    return methods_.intern_stack(jni_, std::span(stack.frame_buffer, stack.frame_count), trace);
  }

  void forget_ended_threads() {
    std::erase_if(threads_, [this](const auto& item) {
      const bool has_ended = item.second.last_round != round_;
      if (has_ended) {
        setup_.directory.mark_ended(item.second.serial);
      }
      return has_ended;
    });
  }

  const SamplerSetup setup_;
  JNIEnv* jni_ = nullptr;
  JvmtiMethods methods_;
  Mapping workspace_ = Mapping::zeroed(sizeof(Workspace));
  std::unordered_map<int64_t, Thread> threads_;
  uint64_t round_ = 0;
  Worker worker_;
};

}  // namespace

Result<std::unique_ptr<Sampler>> start_jvmti_sampler(const SamplerSetup& setup) {
  if (setup.plan.mechanism != Mechanism::none && !setup.plan.is_clock) {
    return Error{"only cpu and wall can be sampled through JVMTI"};
  }

  auto sampler = std::make_unique<JvmtiSampler>(setup);
  if (!sampler->start()) {
    return Error{"cannot start the sampling thread"};
  }
  return {std::move(sampler)};
}

}  // namespace hotlens::agent
