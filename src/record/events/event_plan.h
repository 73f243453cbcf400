// Decides what to ask of the kernel, by trying what this machine and this user are allowed.
#pragma once

#include <functional>

#include "record/events/event_spec.h"

namespace hotlens::record {

// A record, with the stack in it, must stay under 64 KB. The kernel takes off what it has to.
constexpr uint32_t largest_stack_copy = 65528;

// What every record carries, in the kernel's buffers and in the file.
constexpr uint64_t id_fields =
    PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU;

struct EventRequest {
  std::vector<std::string> events;  // With none, the best that the machine has.
  Rate rate;
  bool wants_off_cpu = false;
};

struct EventPlan {
  std::vector<EventSpec> events;  // With whole attributes, and named for what was granted.

  // Reports mappings and threads, into buffers of its own: it wakes the recorder while their files
  // can still be opened, and a flood of samples cannot push it out.
  perf_event_attr tracking = {};

  bool samples_kernel = false;
  bool has_switch_stacks = false;

  // For one busy CPU.
  uint64_t expected_samples_per_second() const;
};

// Returns the errno with which the kernel refuses an event, or zero.
using Probe = std::function<int(const perf_event_attr&)>;
int probe_kernel(const perf_event_attr& attribute);

// Throws if an event is refused even after everything that was left open has been given up.
EventPlan plan_events(const EventRequest& request, const Probe& probe = probe_kernel);

// The attribute of an event that does nothing, and shares the recording's clock.
perf_event_attr dummy_attribute();

}  // namespace hotlens::record
