// Samples every thread at a steady rate, whether it runs or not.
//
// A thread that runs gets a signal. One that sleeps in the kernel is left asleep: its stack is
// walked from outside, once, and counted again for as long as its CPU time stands still.
#pragma once

#include "agent/samplers/stack_source.h"
#include "agent/samplers/thread_list.h"

namespace hotlens::agent {

class WallSampler {
 public:
  WallSampler(StackSource& stacks, ThreadList& threads, const Modules& modules)
      : stacks_(stacks), threads_(threads), modules_(modules) {}

  bool start(uint64_t interval_ns);

 private:
  void run(uint64_t interval_ns);
  void visit(SampledThread& thread, uint32_t weight);
  bool walk_from_outside(const Storage::Lease& lease, SampledThread& thread, uint64_t cpu_ns);

  StackSource& stacks_;
  ThreadList& threads_;
  const Modules& modules_;
  Worker worker_;
};

}  // namespace hotlens::agent
