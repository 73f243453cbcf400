// Records JVMs with the agent alone, into one JFR file or a folder of them.
#pragma once

#include "record/jvm/agent_options.h"
#include "record/recorder.h"

namespace hotlens::jvm {

// Both return warnings. Like record_native(), they ask a command to stop when the time is up.
// For a loop, the output is a folder.

// The target's command has been given the agent by add_agent(). Waits for it to end.
std::vector<std::string> record_launched(const record::RecordOptions& options,
                                         const Request& request, record::Target& target,
                                         const record::OnStart& on_start);

// Attaches to the target's JVMs, and to those among their descendants, after the delay.
std::vector<std::string> record_attached(const record::RecordOptions& options, Request request,
                                         record::Target& target, const record::OnStart& on_start);

}  // namespace hotlens::jvm
