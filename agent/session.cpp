#include "agent/session.h"

#include <cstdio>

#include "agent/hotspot/flags.h"
#include "agent/jvm/events.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

constexpr uint64_t maintenance_period_ns = 100 * millisecond_ns;
constexpr uint64_t flush_period_ns = second_ns;

const char* name_of(Mechanism mechanism, bool uses_jvmti) {
  if (mechanism == Mechanism::none) {
    return "";
  }
  if (uses_jvmti) {
    return "jvmti";
  }
  return mechanism == Mechanism::perf ? "perf" : "timer";
}

}  // namespace

Result<std::unique_ptr<Session>> Session::prepare(Jvm& jvm, const Options& options) {
  Result<CpuPlan> plan = CpuPlan::choose(options);
  if (!plan) {
    return plan.error();
  }
  if (options.wall_interval_ns != 0 && options.wall_interval_ns < shortest_interval_ns) {
    return Error{"the interval for wall must be at least " + std::to_string(shortest_interval_ns) +
                 "ns"};
  }

  Result<Destination> destination = Destination::open(options);
  if (!destination) {
    return destination.error();
  }

  // Without it, compiled code describes its inlining only at safepoints.
  if (jvm.layout) {
    set_flag(*jvm.layout, "DebugNonSafepoints", true);
  }
  EventSet::prepare(jvm, options.events);
  return std::make_unique<Session>(jvm, options, *plan, std::move(*destination));
}

Session::Session(Jvm& jvm, Options options, CpuPlan plan, Destination destination)
    : jvm_(jvm),
      options_(std::move(options)),
      plan_(std::move(plan)),
      destination_(std::move(destination)),
      storage_(options_.memory_limit_bytes, worker_.bell()),
      names_(jvm.modules, jvm.stub_names, jvm.layout) {}

RecordingInfo Session::describe(bool uses_jvmti, bool is_attached) const {
  return {.jvm_version = jvm_.version(),
          .cpu_event = plan_.is_clock ? "cpu" : options_.cpu_event,
          .cpu_mechanism = name_of(plan_.mechanism, uses_jvmti),
          .cpu_interval = plan_.interval,
          .wall_interval_ns = options_.wall_interval_ns,
          .is_user_only = plan_.attribute.exclude_kernel != 0 && !uses_jvmti,
          .is_safepoint_biased = uses_jvmti,
          .is_attached = is_attached,
          .events = options_.events.words()};
}

Result<std::string> Session::begin(JNIEnv* jni, bool is_attached) {
  if (!storage_.is_mapped()) {
    return Error{"cannot reserve the storage: lower memlimit"};
  }

  jvm_.learn_threads(jni);
  catch_up_with_stubs(jvm_);
  const bool uses_jvmti = options_.wants_jvmti || !jvm_.vm_threads;

  start_ns_ = now_ns();
  writer_.emplace(destination_.file(), storage_, threads_, names_,
                  describe(uses_jvmti, is_attached));

  const SamplerSetup setup = {jvm_, options_, plan_, storage_, threads_, worker_.bell()};
  auto sampler = uses_jvmti ? start_jvmti_sampler(setup) : start_signal_sampler(setup, jni);
  if (!sampler) {
    return sampler.error();
  }

  sampler_ = std::move(*sampler);
  auto events = EventSet::start(setup, *sampler_, jni);
  if (!events) {
    return events.error();
  }

  // Only now is what the file held given up.
  events_ = std::move(*events);
  if (Failure failure = destination_.begin(*writer_)) {
    return *failure;
  }
  if (!worker_.start("hotlens writer", [this] { run_in_background(); })) {
    return Error{"cannot start the writer's thread"};
  }

  const bool has_fallen_back = uses_jvmti && !options_.wants_jvmti;
  return has_fallen_back ? jvm_.why_no_layout + "; sampling through JVMTI, only at safepoints"
                         : plan_.warning;
}

void Session::run_in_background() {
  const uint64_t end_ns = options_.timeout_ns != 0 ? start_ns_ + options_.timeout_ns : UINT64_MAX;
  const auto next_flush_ns = [this] {
    return std::min(now_ns() + flush_period_ns, destination_.next_rotation_ns());
  };
  uint64_t flush_ns = next_flush_ns();
  bool has_warned = false;

  while (worker_.sleep_until(std::min({now_ns() + maintenance_period_ns, flush_ns, end_ns}))) {
    jvm_.modules.refresh();

    const std::lock_guard lock(mutex_);
    sampler_->maintain();
    events_->maintain();

    Failure failure;
    if (now_ns() >= end_ns) {
      failure = finish();
    } else if (now_ns() >= flush_ns || storage_.wants_flush()) {
      failure = destination_.flush(*writer_);
      flush_ns = next_flush_ns();
    }

    if (failure && !std::exchange(has_warned, true)) {
      std::fprintf(stderr, "hotlens: %s\n", failure->message.c_str());
    }
    if (!sampler_) {
      return;
    }
  }
}

Failure Session::finish() {
  events_.reset();
  sampler_.reset();
  return destination_.close(*writer_);
}

Failure Session::dump(JNIEnv* jni, const std::string& path) {
  const std::lock_guard lock(mutex_);
  Failure failure;

  if (sampler_) {
    sampler_->name_threads(jni);
    failure = writer_->end_chunk();
  }
  return failure || path.empty() ? failure : destination_.file().copy_to(path);
}

Failure Session::stop(JNIEnv* jni, const std::string& path) {
  worker_.stop();
  Failure failure;

  if (sampler_) {
    sampler_->name_threads(jni);
    failure = finish();
  }
  return failure || path.empty() ? failure : destination_.file().copy_to(path);
}

bool Session::is_running() {
  const std::lock_guard lock(mutex_);
  return sampler_ != nullptr;
}

std::string Session::status() {
  const std::lock_guard lock(mutex_);
  if (!sampler_) {
    return "not running";
  }

  std::string events = options_.cpu_event;
  if (options_.wall_interval_ns != 0) {
    events += events.empty() ? "wall" : " and wall";
  }
  if (const std::string others = options_.events.words(); !others.empty()) {
    events += events.empty() ? others : " and " + others;
  }

  writer_->flush();
  return "running for " + std::to_string((now_ns() - start_ns_) / second_ns) +
         " seconds: " + events + ", " + std::to_string(writer_->samples_written()) + " samples, " +
         destination_.file().path();
}

std::string Session::counters() {
  const std::lock_guard lock(mutex_);
  if (sampler_) {
    writer_->flush();
  }

  std::string lines;
  for (const auto& [name, total] : writer_->counter_totals()) {
    lines += (lines.empty() ? "" : "\n") + name + " " + std::to_string(total);
  }
  return lines;
}

}  // namespace hotlens::agent
