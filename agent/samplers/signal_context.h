// Reads the state of the thread that a signal has interrupted.
#pragma once

#include <ucontext.h>

#include "core/unwind/registers.h"

namespace hotlens::agent {

Registers registers_of(const ucontext_t& context);

// Whether the signal has woken the thread from a system call.
bool was_blocked(const Registers& registers);

}  // namespace hotlens::agent
