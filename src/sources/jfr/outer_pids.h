// Finds perf's pid for a JVM that has written down the one of its own pid namespace.
#pragma once

#include "sources/jfr/reader.h"

namespace hotlens::jfr {

// Sets `outer_pid` of each file whose name has a pid under which perf saw no JVM. It is that of the
// JVM, among those without a file, whose first sample is nearest to the start of the agent.
void find_outer_pids(const Profile& perf, std::span<NamedBytes> files);

}  // namespace hotlens::jfr
