// Has every JVM that a command starts load the agent, and gathers what they wrote.
#pragma once

#include "record/jvm/agent_options.h"
#include "record/process/child_process.h"

namespace hotlens::jvm {

// True for `java` and the JDK's other launchers, by what they link to.
bool is_jvm_program(const std::string& path);

// The JVMs write into the side folder of `recording`, which must exist by the time that they start.
// Unless the agent `is_required`, a JVM in which it cannot record runs on without it.
void add_agent(record::Launch& launch, const Request& request, const std::string& recording,
               bool is_required);

// Stops the agent in the JVMs that outlive the command, as a build tool's daemon does. Returns
// warnings.
std::vector<std::string> release_survivors(const std::string& recording);

}  // namespace hotlens::jvm
