#include "agent/samplers/cpu_plan.h"

#include "agent/samplers/perf_counter.h"
#include "agent/system/kernel.h"
#include "core/perf/event_lookup.h"
#include "core/perf/event_names.h"

namespace hotlens::agent {
namespace {

Result<perf_event_attr> look_up_event(const std::string& name) {
  if (const auto attribute = perf::find_event(name)) {
    return *attribute;
  }
  if (name.find(':') == std::string::npos) {
    return Error{"unknown event '" + name + "': give cpu, wall or a name from `perf list`"};
  }

  for (const std::string_view root : perf::tracefs_roots) {
    const std::string id =
        read_text_file(std::string(root) + "/" + perf::tracepoint_folder(name) + "/id");
    if (!id.empty()) {
      return perf::event_attribute(PERF_TYPE_TRACEPOINT, std::strtoull(id.c_str(), nullptr, 10));
    }
  }
  return Error{"no tracepoint " + name + " can be read under /sys/kernel/tracing"};
}

// A sample itself causes some events, and so would cause the next sample.
uint64_t least_interval(const perf_event_attr& attribute, std::string_view name) {
  if (perf::is_clock_event(attribute)) {
    return shortest_interval_ns;
  }
  if (attribute.type != PERF_TYPE_SOFTWARE && attribute.type != PERF_TYPE_TRACEPOINT) {
    return 1;
  }

  const bool feeds_itself = name.ends_with("-switches") || name.starts_with("sched:") ||
                            name.starts_with("raw_syscalls:") || name.starts_with("signal:");
  return feeds_itself ? 10 : 1;
}

uint64_t default_interval(const perf_event_attr& attribute, std::string_view name) {
  if (perf::is_clock_event(attribute)) {
    return 10 * millisecond_ns;
  }

  const bool is_rare =
      attribute.type == PERF_TYPE_SOFTWARE || attribute.type == PERF_TYPE_TRACEPOINT;
  return is_rare ? least_interval(attribute, name) : 1'000'000;
}

// Zero, or why the kernel refuses the event.
int try_event(const CpuPlan& plan) {
  return PerfCounter::open(plan.attribute, plan.interval, current_thread_id(), plan.signal) ? 0
                                                                                            : errno;
}

std::string explain(int error) {
  if (error == EACCES || error == EPERM) {
    return "perf events are not allowed (see kernel.perf_event_paranoid and the seccomp profile)";
  }
  if (error == ENOENT || error == EOPNOTSUPP) {
    return "this machine cannot sample that event";
  }
  return std::string("perf_event_open failed: ") + std::strerror(error);
}

}  // namespace

Result<CpuPlan> CpuPlan::choose(const Options& options) {
  const std::string& name = options.cpu_event;
  CpuPlan plan = {.signal = options.signal};
  if (name.empty()) {
    return plan;
  }

  Result<perf_event_attr> event = look_up_event(name == "cpu" ? "cpu-clock" : name);
  if (!event) {
    return event.error();
  }

  plan.attribute = *event;
  plan.is_clock = perf::is_clock_event(*event);
  plan.interval = options.cpu_interval != 0 ? options.cpu_interval : default_interval(*event, name);
  if (const uint64_t least = least_interval(*event, name); plan.interval < least) {
    return Error{"the interval for " + name + " must be at least " + std::to_string(least) +
                 (plan.is_clock ? "ns" : ", since taking a sample causes the event")};
  }

  plan.mechanism = Mechanism::timer;
  if (options.wants_timers || options.wants_jvmti) {
    return plan;
  }

  int error = try_event(plan);
  if (error == EACCES || error == EPERM) {
    plan.attribute.exclude_kernel = 1;
    error = try_event(plan);
  }

  if (error == 0) {
    plan.mechanism = Mechanism::perf;

    // A timer keeps up with an interval that is at least the longest tick of a kernel.
    plan.may_move_to_timers = name == "cpu" && plan.interval >= 10 * millisecond_ns;
  } else if (name == "cpu") {
    plan.attribute.exclude_kernel = 0;
    plan.warning = explain(error) + "; using CPU timers, which fire at most once a kernel tick";
  } else {
    return Error{"cannot record " + name + ": " + explain(error)};
  }
  return plan;
}

}  // namespace hotlens::agent
