// Feeds core's unwinder with the modules of this process.
#pragma once

#include "agent/native/modules.h"
#include "agent/storage/lossy_cache.h"
#include "agent/storage/trace.h"
#include "core/unwind/unwind_rule.h"

namespace hotlens::agent {

class NativeWalker {
 public:
  explicit NativeWalker(const Modules& modules) : modules_(modules) {}

  bool knows(RuntimeAddress code) const { return modules_.find(code) != nullptr; }

  // Starts to load what is known about the sampled instruction, which no CPU cache will hold.
  void prefetch(RuntimeAddress instruction) const { instructions_.prefetch(instruction.value); }

  // The same for its callers, as far as frame pointers tell them. All of `stack` must be mapped.
  void prefetch_callers(uint64_t frame_pointer, RuntimeRange stack) const;

  // Adds frames until the walk ends or leaves the modules, and leaves `registers` at that frame.
  // Safe in a signal handler, inside a fault guard.
  StackEnd walk(Registers& registers, const StackMemory& stack, Trace& trace);

 private:
  class Code;

  // What is known about one address. Its rule is compiled on first use, which allocates nothing.
  struct Site {
    const Module* module;
    uint64_t load_bias;
    UnwindRule rule;
    EntryId frame;
  };

  bool find_site(CodeAddress address, const Trace& trace, Site& site);
  bool add_site(CodeAddress address, const Trace& trace, Site& site);

  const Modules& modules_;

  // Apart, since the many sampled instructions would push the few return addresses out.
  LossyCache<Site, 12> returns_;
  LossyCache<Site, 13> instructions_;
};

}  // namespace hotlens::agent
