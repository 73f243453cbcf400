// Records native code through perf_event_open, and writes perf.data with finished call chains.
#pragma once

#include <functional>

#include "record/events/event_plan.h"
#include "record/process/target.h"
#include "record/summary.h"

namespace hotlens::record {

struct RecordOptions {
  std::string output;
  EventRequest events;
  bool covers_all_cpus = false;
  bool covers_children = false;  // Those that attached processes have already.
  bool compresses = true;
  Clock::duration delay = {};
  std::optional<Clock::duration> duration;
};

// Called once everything is set up, before a command starts, with what the user should know by
// then. A continuous recording calls it again with later warnings.
using OnStart = std::function<void(const std::vector<std::string>& warnings)>;

// Starts the target, and returns when it has ended, the time is up, or the disk is full. In the
// second case it has asked a command to stop. Throws only if nothing was recorded.
Summary record_native(const RecordOptions& options, Target& target, const OnStart& on_start);

}  // namespace hotlens::record
