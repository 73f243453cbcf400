#include "record/events/event_opening.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

#include "record/process/proc_files.h"
#include "support/text.h"

namespace hotlens::record {
namespace {

bool is_counted_by_cpu(const perf_event_attr& attribute) {
  return attribute.type == PERF_TYPE_HARDWARE || attribute.type == PERF_TYPE_HW_CACHE ||
         attribute.type == PERF_TYPE_RAW;
}

// The highest perf_event_paranoid at which an ordinary user may open the event.
int64_t needed_level(const perf_event_attr& attribute, int32_t tid) {
  if (attribute.type == PERF_TYPE_TRACEPOINT) {
    return -1;
  }
  if (tid == every_thread) {
    return 0;
  }
  return attribute.exclude_kernel ? 2 : 1;
}

std::string explain_denial(const perf_event_attr& attribute, int32_t tid) {
  const int64_t level = kernel_setting("perf_event_paranoid").value_or(2);
  const int64_t needed = needed_level(attribute, tid);

  if (level > needed) {
    return fmt::format(
        "kernel.perf_event_paranoid is {}. Run as root (in a container, with --cap-add PERFMON), "
        "or lower it: sudo sysctl kernel.perf_event_paranoid={}",
        level, needed);
  }
  if (tid > 0) {
    return fmt::format(
        "process {} belongs to another user, or forbids tracing. Run as root: sudo hotlens record",
        process_of_thread(tid).value_or(tid));
  }
  return fmt::format(
      "kernel.perf_event_paranoid ({}) allows it, so a seccomp filter or a security module forbids "
      "perf_event_open. In Docker, add --cap-add PERFMON",
      level);
}

std::string explain_rejection(int refusal, const perf_event_attr& attribute) {
  const auto highest_rate = kernel_setting("perf_event_max_sample_rate");
  if (attribute.freq && highest_rate &&
      attribute.sample_freq > static_cast<uint64_t>(*highest_rate)) {
    return fmt::format(
        "kernel.perf_event_max_sample_rate is {0}. Use -F {0}, or raise it: sudo sysctl "
        "kernel.perf_event_max_sample_rate={1}",
        *highest_rate, attribute.sample_freq);
  }

  if (attribute.precise_ip != 0 && refusal != ENOENT) {
    return "it is not offered at this precision. The modifier P takes the highest there is.";
  }
  if (is_counted_by_cpu(attribute)) {
    return "this machine has no counter that can sample it. `hotlens list` shows what it has.";
  }
  return fmt::format("the kernel does not support it ({})", describe_errno(refusal));
}

std::string explain(int refusal, const perf_event_attr& attribute, int32_t tid) {
  switch (refusal) {
    case EACCES:
    case EPERM:
      return explain_denial(attribute, tid);
    case ENOENT:
    case ENODEV:
    case EOPNOTSUPP:
    case EINVAL:
      return explain_rejection(refusal, attribute);
    case EMFILE:
      return "the limit on open files is reached. Raise it: ulimit -n 65536";
    case ENOSYS:
      return "perf_event_open is missing: the kernel lacks CONFIG_PERF_EVENTS, or this is a "
             "sandbox "
             "that hides it";
    case EBUSY:
      return "another profiler has the counters to itself";
    default:
      return describe_errno(refusal);
  }
}

}  // namespace

OpenedEvent open_event(perf_event_attr attribute, int32_t tid, int cpu) {
  attribute.size = PERF_ATTR_SIZE_VER7;
  choose_counter_unit(attribute, cpu);

  const int descriptor =
      syscall(SYS_perf_event_open, &attribute, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
  const int refusal = descriptor < 0 ? errno : 0;
  return {File(descriptor, "an event"), refusal};
}

void choose_counter_unit(perf_event_attr& attribute, int cpu, const std::string& devices) {
  if (!is_counted_by_cpu(attribute)) {
    return;
  }

  for (const char* unit : {"cpu_core", "cpu_atom", "cpu_lowpower"}) {
    const std::string folder = fmt::format("{}/{}", devices, unit);
    const std::vector<int> cpus = parse_cpu_ranges(read_proc_file(folder + "/cpus"));
    if (std::ranges::find(cpus, cpu) == cpus.end()) {
      continue;
    }

    const uint64_t type =
        parse_integer<uint32_t>(trim(read_proc_file(folder + "/type"))).value_or(PERF_TYPE_RAW);
    if (attribute.type == PERF_TYPE_RAW) {
      attribute.type = type;
    } else {
      attribute.config |= type << PERF_PMU_TYPE_SHIFT;
    }
    return;
  }
}

Error explain_refusal(int refusal, const std::string& event, const perf_event_attr& attribute,
                      int32_t tid) {
  return Error("cannot record {}: {}", event, explain(refusal, attribute, tid));
}

}  // namespace hotlens::record
