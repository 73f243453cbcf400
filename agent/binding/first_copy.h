// A JVM may load the agent from several paths: as an option, from a jar, by an attach. The copies
// would take each other's signals and miss each other's labels, so the first does all the work.
#pragma once

namespace hotlens::agent {

// The exported function of this name in a copy that was loaded before this one. Null if there is
// none.
void* find_in_earlier_copy(const char* name);

}  // namespace hotlens::agent
