// Decides whether perf events may announce their overflows by SIGTRAP.
//
// The kernel sends that signal on the way back to user code. Any other takes a second interrupt,
// which in a virtual machine is a third of a sample's cost. But debuggers and crash reporters take
// SIGTRAP for themselves, and would stop or end the process at the next sample.
#pragma once

#include "agent/native/modules.h"

namespace hotlens::agent {

bool are_traps_safe(const Modules& modules, const Module& jvm_library);

// Whether a library is one of those that come with the JVM.
bool is_part_of_jdk(std::string_view path, const Module& jvm_library);

}  // namespace hotlens::agent
