#include "record/events/event_plan.h"

#include <algorithm>
#include <ctime>

#include "core/perf/event_names.h"
#include "core/perf/user_registers.h"
#include "record/events/event_opening.h"
#include "record/process/proc_files.h"

namespace hotlens::record {
namespace {

constexpr uint64_t nanoseconds_per_second = 1'000'000'000;

// What a busy program may reach with an event that has a fixed period.
constexpr uint64_t rate_of_bursts = 10'000;

void set_common_fields(perf_event_attr& attribute) {
  attribute.size = PERF_ATTR_SIZE_VER7;
  attribute.disabled = 1;
  attribute.exclude_hv = 1;
  attribute.sample_type = id_fields;
  attribute.sample_id_all = 1;

  // The clock of jitdumps and of JVMs.
  attribute.use_clockid = 1;
  attribute.clockid = CLOCK_MONOTONIC;
}

void set_sample_fields(perf_event_attr& attribute) {
  set_common_fields(attribute);
  attribute.read_format = PERF_FORMAT_LOST;
  attribute.exclude_guest = attribute.type != PERF_TYPE_TRACEPOINT ? 1 : 0;

  // With a fixed period, asking for the period makes a software event sample every occurrence.
  attribute.sample_type |= PERF_SAMPLE_IP | (attribute.freq ? PERF_SAMPLE_PERIOD : 0);
  attribute.sample_type |= attribute.type == PERF_TYPE_TRACEPOINT ? PERF_SAMPLE_RAW : 0;

  // The kernel walks its own stack, and copies the user's. Its walk of that one, by frame pointers,
  // serves on x86-64 where the copy ends.
  attribute.sample_type |= PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
  attribute.exclude_callchain_user = host_architecture != Architecture::x86_64 ? 1 : 0;
  attribute.exclude_callchain_kernel = attribute.exclude_kernel;
  attribute.sample_regs_user = perf::unwinding_register_mask(host_architecture);
  attribute.sample_stack_user = largest_stack_copy;
}

// Such an event would open without the kernel, and never fire.
bool fires_only_in_kernel(const perf_event_attr& attribute) {
  const uint64_t config = attribute.config;
  return attribute.type == PERF_TYPE_TRACEPOINT ||
         (attribute.type == PERF_TYPE_SOFTWARE &&
          (config == PERF_COUNT_SW_CONTEXT_SWITCHES || config == PERF_COUNT_SW_CPU_MIGRATIONS ||
           config == PERF_COUNT_SW_CGROUP_SWITCHES));
}

// Kernels before 6.0 cannot count lost samples, and some counters cannot leave guests out.
int probe_optional_fields(perf_event_attr& attribute, const Probe& probe) {
  int refusal = probe(attribute);

  for (unsigned dropped = 1; dropped < 4 && (refusal == EINVAL || refusal == EOPNOTSUPP);
       ++dropped) {
    perf_event_attr plainer = attribute;
    plainer.read_format = (dropped & 1) != 0 ? 0 : attribute.read_format;
    if ((dropped & 2) != 0) {
      plainer.exclude_guest = 0;
      plainer.exclude_hv = 0;
    }

    refusal = probe(plainer);
    if (refusal != EINVAL && refusal != EOPNOTSUPP) {
      attribute = plainer;
    }
  }
  return refusal;
}

// Returns the last refusal, or zero once the kernel accepts the event.
int negotiate(EventSpec& spec, const Probe& probe) {
  perf_event_attr& attribute = spec.attribute;
  set_sample_fields(attribute);

  for (;;) {
    const int refusal = probe_optional_fields(attribute, probe);
    const bool may_leave_kernel =
        !attribute.exclude_kernel && !spec.has_chosen_modes && !fires_only_in_kernel(attribute);

    if ((refusal == EACCES || refusal == EPERM) && may_leave_kernel) {
      attribute.exclude_kernel = 1;
      attribute.exclude_callchain_kernel = 1;
    } else if (refusal != 0 && spec.wants_best_precision && attribute.precise_ip != 0) {
      --attribute.precise_ip;
    } else {
      return refusal;
    }
  }
}

// Spells out what was left open: `cycles:P` becomes `cycles:ppu`.
void name_what_was_granted(EventSpec& spec) {
  std::string& name = spec.name;
  const perf_event_attr& attribute = spec.attribute;

  if (name.ends_with(":P")) {
    name.resize(name.size() - 2);
    name += attribute.precise_ip != 0 ? ":" + std::string(attribute.precise_ip, 'p') : "";
  }
  if (attribute.exclude_kernel && !spec.has_chosen_modes) {
    name += name.find_first_of(":/") != std::string::npos ? "u" : ":u";
  }
}

std::vector<EventSpec> requested_events(const EventRequest& request, const Probe& probe) {
  std::vector<EventSpec> specs;
  for (const std::string& list : request.events) {
    std::ranges::move(parse_events(list, request.rate), std::back_inserter(specs));
  }
  if (!specs.empty()) {
    return specs;
  }

  // Waits are measured in time, so only a clock adds up with them.
  EventSpec cycles = parse_events("cycles:P", request.rate).front();
  const bool takes_cycles = !request.wants_off_cpu && negotiate(cycles, probe) == 0;
  return takes_cycles ? std::vector{cycles} : parse_events("cpu-clock", request.rate);
}

// Switch records give the times. The stacks come from sampling every switch, which needs no
// tracefs, unlike sched:sched_switch.
void add_off_cpu(EventPlan& plan, const Probe& probe) {
  plan.events.front().attribute.context_switch = 1;

  EventSpec switches = parse_events("context-switches", {.period = 1}).front();
  plan.has_switch_stacks = negotiate(switches, probe) == 0;

  const auto is_the_same = [&](const EventSpec& spec) {
    const perf_event_attr& attribute = spec.attribute;
    return attribute.type == PERF_TYPE_SOFTWARE && attribute.config == switches.attribute.config &&
           attribute.sample_period == 1 && !attribute.freq;
  };
  if (plan.has_switch_stacks && std::ranges::none_of(plan.events, is_the_same)) {
    plan.events.push_back(std::move(switches));
  }
}

perf_event_attr tracking_attribute(bool samples_kernel, const Probe& probe) {
  perf_event_attr attribute = dummy_attribute();
  attribute.mmap = 1;
  attribute.mmap2 = 1;
  attribute.comm = 1;
  attribute.comm_exec = 1;
  attribute.task = 1;
  attribute.ksymbol = samples_kernel ? 1 : 0;

  // Since Linux 5.12.
  attribute.build_id = 1;
  attribute.build_id = probe(attribute) == 0 ? 1 : 0;
  return attribute;
}

}  // namespace

uint64_t EventPlan::expected_samples_per_second() const {
  uint64_t total = 0;

  for (const EventSpec& event : events) {
    const perf_event_attr& attribute = event.attribute;
    if (perf::is_clock_event(attribute)) {
      total +=
          attribute.freq ? attribute.sample_freq : nanoseconds_per_second / attribute.sample_period;
    } else {
      const bool is_steady = attribute.freq && attribute.type != PERF_TYPE_SOFTWARE;
      total += is_steady ? attribute.sample_freq : rate_of_bursts;
    }
  }
  return total;
}

int probe_kernel(const perf_event_attr& attribute) {
  // The first and the last CPU of a hybrid machine are of different kinds.
  static const std::vector<int> cpus = online_cpus();

  const int refusal = open_event(attribute, this_thread, cpus.front()).refusal;
  return refusal != 0 ? refusal : open_event(attribute, this_thread, cpus.back()).refusal;
}

EventPlan plan_events(const EventRequest& request, const Probe& probe) {
  EventPlan plan = {.events = requested_events(request, probe)};

  for (EventSpec& spec : plan.events) {
    if (const int refusal = negotiate(spec, probe)) {
      throw explain_refusal(refusal, spec.name, spec.attribute, this_thread);
    }
    name_what_was_granted(spec);
  }
  if (request.wants_off_cpu) {
    add_off_cpu(plan, probe);
  }

  plan.samples_kernel = std::ranges::any_of(
      plan.events, [](const EventSpec& spec) { return !spec.attribute.exclude_kernel; });
  plan.tracking = tracking_attribute(plan.samples_kernel, probe);
  return plan;
}

perf_event_attr dummy_attribute() {
  perf_event_attr attribute = {.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY};
  set_common_fields(attribute);
  attribute.exclude_kernel = 1;
  attribute.exclude_callchain_kernel = 1;
  return attribute;
}

}  // namespace hotlens::record
