// Calls perf_event_open, and puts its refusals into words.
#pragma once

#include <string>

#include "core/perf/abi.h"
#include "support/error.h"
#include "support/file.h"

namespace hotlens::record {

constexpr int32_t this_thread = 0;
constexpr int32_t every_thread = -1;

struct OpenedEvent {
  File file;
  int refusal = 0;  // An errno.
};

OpenedEvent open_event(perf_event_attr attribute, int32_t tid, int cpu);

// A hybrid CPU has one unit of counters for each kind of core, and a hardware event has to name
// the unit. `devices` is where sysfs lists them.
void choose_counter_unit(perf_event_attr& attribute, int cpu,
                         const std::string& devices = "/sys/bus/event_source/devices");

// Names the setting that stands in the way, and the command that changes it.
Error explain_refusal(int refusal, const std::string& event, const perf_event_attr& attribute,
                      int32_t tid);

}  // namespace hotlens::record
