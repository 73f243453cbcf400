// HotSpot's attach protocol: a signal makes the JVM open a socket in its /tmp, which takes
// commands.
#pragma once

#include "record/jvm/target_process.h"

namespace hotlens::jvm {

// Returns the JVM's /tmp once it listens there. A process gets the signal only if it is a JVM that
// handles it. Throws, with the cause, if it cannot be attached to.
File reach_listener(const TargetProcess& process);

// Has the JVM load a library and call it with the options. Returns what the JVM answered, less the
// status line: its forms differ between versions, so the agent's own reply is what counts.
std::string load_agent(const TargetProcess& process, const File& tmp, std::string_view library,
                       std::string_view options);

}  // namespace hotlens::jvm
