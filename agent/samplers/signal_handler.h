// Takes the samples that one signal stands for.
#pragma once

#include <ucontext.h>

#include "agent/samplers/stack_source.h"
#include "agent/samplers/thread_list.h"

namespace hotlens::agent {

// Runs in the signal handler, on the thread itself. Takes no lock and allocates nothing.
void take_samples(StackSource& stacks, const CpuPlan& plan, SampledThread& thread,
                  const siginfo_t& info, const ucontext_t& context);

}  // namespace hotlens::agent
