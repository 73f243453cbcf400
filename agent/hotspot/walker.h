// Walks a stack of native, interpreted and compiled frames, in any order, from any instruction.
#pragma once

#include "agent/hotspot/continuations.h"
#include "agent/hotspot/threads.h"
#include "agent/native/native_walker.h"

namespace hotlens::agent {

// Its caches hold ids, so it serves one Storage only.
class Walker {
 public:
  // `collections` must rise with every pause of the garbage collector.
  Walker(const Layout& layout, const Modules& modules, const std::atomic<uint32_t>& collections)
      : layout_(layout),
        code_(layout),
        frames_(layout, code_, modules, collections),
        continuations_(layout, code_, frames_),
        native_(modules) {}

  Walker(const Walker&) = delete;

  // As the program counter: skips the native frames above the thread's last Java frame.
  static constexpr CodeAddress at_last_java_frame = {{0}, AddressRole::return_address};

  void prefetch(const Registers& registers) const {
    native_.prefetch(registers.program_counter.address);
  }

  // Safe in a signal handler, inside a fault guard.
  StackEnd walk(const Registers& registers, const VmThread& thread, Trace& trace);

 private:
  class Walk;

  const Layout& layout_;
  CodeCache code_;
  JavaFrames frames_;
  Continuations continuations_;
  NativeWalker native_;
};

}  // namespace hotlens::agent
