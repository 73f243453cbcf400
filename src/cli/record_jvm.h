// The part of `record` that concerns JVMs: whether the agent is used, and how.
#pragma once

#include "record/jvm/agent_options.h"
#include "record/recorder.h"

namespace hotlens::cli {

struct AgentPlan {
  enum class Use {
    none,
    beside_perf,  // For the JVMs that a native command may start.
    launched,     // Alone, as is the next, so the recording is JFR.
    attached,
  };

  Use use = Use::none;
  jvm::Request request;

  bool writes_jfr() const { return use == Use::launched || use == Use::attached; }
};

// Leaves `options.events` in perf's words if perf is to be used.
AgentPlan plan_agent(record::RecordOptions& options, const record::Launch& launch,
                     const std::vector<int32_t>& pids, bool allows_agent,
                     const std::optional<jvm::Loop>& loop);

void prepare_launch(const AgentPlan& plan, const std::string& output, record::Launch& launch);

// Like record_native(). Without `wants_figures`, the summary may hold only warnings.
record::Summary record_by_plan(const AgentPlan& plan, const record::RecordOptions& options,
                               record::Target& target, const record::OnStart& on_start,
                               bool wants_figures);

}  // namespace hotlens::cli
