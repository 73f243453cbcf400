// Reads the frames of a mounted virtual thread that are still in the heap.
//
// When a virtual thread resumes, the JVM copies only its top frames to the carrier's stack. The
// lowest of them returns to a barrier, which fetches more from a list of stack chunks.
#pragma once

#include "agent/hotspot/java_frames.h"

namespace hotlens::agent {

// All but the constructor is safe in a signal handler, inside a fault guard.
class Continuations {
 public:
  Continuations(const Layout& layout, const CodeCache& code, JavaFrames& frames);

  bool is_barrier(uint64_t pc) const { return pc == barrier_; }

  // Where the lowest frame of a continuation returns to, in Continuation.enterSpecial.
  uint64_t entry_return() const { return layout_.continuation.entry_return.read(); }

  // The stubs that fetch frames. The stack below the entry is in flux while they run.
  bool is_thawing(uint64_t pc) const { return thaw_stubs_.contains({pc}); }

  // A ContinuationEntry lies at the stack pointer of enterSpecial's frame. Zero if there is none.
  uint64_t innermost_entry(uint64_t thread) const;
  static uint64_t parent_of(uint64_t entry, const StackMemory& stack);

  // False if a chunk does not read as frames, as when a collector is moving it.
  bool add_frames_in_heap(uint64_t entry, const StackMemory& stack, Trace& trace) const;

 private:
  enum class References : uint8_t { plain, compressed, colored };

  uint64_t read_reference(uint64_t field) const;
  std::optional<uint64_t> read_chunk(uint64_t field, uint64_t continuation) const;
  bool add_chunk(uint64_t chunk, Trace& trace) const;
  bool add_interpreted(const StackMemory& memory, uint64_t end, FramePosition& frame,
                       Trace& trace) const;

  const Layout& layout_;
  const CodeCache& code_;
  JavaFrames& frames_;
  uint64_t barrier_;
  RuntimeRange thaw_stubs_;
  std::optional<uint64_t> entry_offset_;
  References references_ = References::plain;
  const Layout::ColorMasks* colors_ = nullptr;  // Only under ZGC.
};

}  // namespace hotlens::agent
