#include "cli/record_jvm.h"

#include <algorithm>

#include "analysis/event_choice.h"
#include "cli/read_summary.h"
#include "record/jvm/jvm_recorder.h"
#include "record/jvm/launch.h"
#include "record/jvm/target_process.h"
#include "sources/jfr/side_recordings.h"
#include "sources/side_folder.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

using Use = AgentPlan::Use;

jvm::Request request_of(const record::RecordOptions& options) {
  const record::EventRequest& wanted = options.events;
  jvm::Request request;

  for (std::string_view list : wanted.events) {
    while (!list.empty()) {
      request.events.emplace_back(take_until(list, ','));
    }
  }
  if (wanted.rate.frequency != 0) {
    request.frequency_hz = wanted.rate.frequency;
  }
  if (wanted.rate.period != 0) {
    request.period = wanted.rate.period;
  }
  if (options.duration) {
    request.timeout_ns = std::chrono::nanoseconds(*options.duration).count();
  }
  return request;
}

bool are_jvms(const std::vector<int32_t>& pids) {
  const size_t jvms = std::ranges::count_if(pids, [](int32_t pid) {
    const auto process = jvm::TargetProcess::find(pid);
    return process && process->is_jvm();
  });

  if (jvms != 0 && jvms != pids.size()) {
    throw Error::usage(
        "-p names both JVMs and other processes. Record them apart, or all as native code with "
        "--no-agent.");
  }
  return jvms != 0;
}

Use choose_use(const record::RecordOptions& options, const record::Launch& launch,
               const std::vector<int32_t>& pids, bool needs_agent) {
  if (launch.command.empty()) {
    return are_jvms(pids) || needs_agent ? Use::attached : Use::none;
  }

  const bool has_delay = options.delay.count() != 0;
  if (needs_agent || jvm::is_jvm_program(record::find_program(launch.command.front()))) {
    return has_delay ? Use::attached : Use::launched;
  }
  return !has_delay && jvm::has_agent() ? Use::beside_perf : Use::none;
}

// The agent's way of seeing waits.
void add_wall_clock(std::vector<std::string>& events) {
  if (events.empty()) {
    events.emplace_back("cpu");
  }
  if (std::ranges::find(events, "wall") == events.end()) {
    events.emplace_back("wall");
  }
}

}  // namespace

AgentPlan plan_agent(record::RecordOptions& options, const record::Launch& launch,
                     const std::vector<int32_t>& pids, bool allows_agent,
                     const std::optional<jvm::Loop>& loop) {
  AgentPlan plan = {.request = request_of(options)};
  plan.request.loop = loop;
  std::vector<std::string>& events = plan.request.events;

  const auto special = std::ranges::find_if(events, jvm::needs_agent);
  if (allows_agent && !options.covers_all_cpus) {
    plan.use = choose_use(options, launch, pids, special != events.end() || loop);
  } else if (loop) {
    throw Error::usage("only the JVM agent records with --loop.");
  } else if (special != events.end()) {
    throw Error::usage("only the JVM agent records the event {}. For native code, use --off-cpu.",
                       *special);
  }

  if (!plan.writes_jfr()) {
    std::ranges::replace(options.events.events, std::string("cpu"), std::string("cpu-clock"));
  } else if (options.events.wants_off_cpu) {
    add_wall_clock(events);
  }

  // The agent samples what perf does, so that the two add up.
  if (plan.use == Use::beside_perf) {
    events = {base_event_name(record::plan_events(options.events).events.front().name)};
  }
  return plan;
}

void prepare_launch(const AgentPlan& plan, const std::string& output, record::Launch& launch) {
  if (plan.use == Use::launched || plan.use == Use::beside_perf) {
    jvm::add_agent(launch, plan.request, output, plan.use == Use::launched);
  }
}

record::Summary record_by_plan(const AgentPlan& plan, const record::RecordOptions& options,
                               record::Target& target, const record::OnStart& on_start,
                               bool wants_figures) {
  record::Summary summary;
  if (plan.use == Use::launched) {
    summary.warnings = jvm::record_launched(options, plan.request, target, on_start);
  } else if (plan.use == Use::attached) {
    summary.warnings = jvm::record_attached(options, plan.request, target, on_start);
  } else {
    summary = record::record_native(options, target, on_start);
  }

  bool has_jvms = plan.writes_jfr();
  if (plan.use == Use::beside_perf) {
    target.finish();
    std::ranges::move(jvm::release_survivors(options.output), std::back_inserter(summary.warnings));
    has_jvms = !jfr::recordings_in(side_folder::path_for(options.output)).empty();
  }

  const auto status = file_status(options.output);
  const bool is_empty =
      plan.request.loop ? jfr::recordings_in(options.output).empty() : status && status->size == 0;
  if (is_empty) {
    summary.is_cut_short = true;
    summary.warnings.emplace_back("nothing was recorded: no JVM started with the agent");
  } else if (has_jvms && wants_figures && !summary.is_cut_short && !plan.request.loop) {
    read_summary(options.output, summary);
  }
  return summary;
}

}  // namespace hotlens::cli
