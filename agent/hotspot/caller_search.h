// Finds the caller of generated code whose frame may be half built, half removed or of unknown
// size.
#pragma once

#include "agent/hotspot/java_frames.h"
#include "agent/lookahead/lookahead.h"
#include "agent/native/native_walker.h"

namespace hotlens::agent {

// Every answer has been checked against the code that it points to. Empty means that none passed.
class CallerSearch {
 public:
  struct InInterpreter {
    std::optional<InterpreterState> state;  // Empty if the code runs without a frame.
    FramePosition caller;
  };

  CallerSearch(const Layout& layout, const CodeCache& code, const NativeWalker& native,
               const Registers& registers, const StackMemory& stack)
      : layout_(layout), code_(code), native_(native), registers_(registers), stack_(stack) {}

  std::optional<InInterpreter> from_interpreter() const;
  std::optional<FramePosition> from_nmethod(const Nmethod& nmethod) const;
  std::optional<FramePosition> from_stub(const CodeBlob& blob) const;

  // For a stub whose frame is whole at its next call, and which then rebuilds the stack.
  std::optional<FramePosition> from_stub_before_call(const CodeBlob& blob) const;

 private:
  std::optional<FramePosition> from_handler_search(const CodeBlob& blob) const;
  bool has_running_frame(const Machine& machine) const;
  std::optional<FramePosition> after_exit(Arrival arrival, const Lookahead& lookahead,
                                          bool is_adapter) const;

  std::optional<FramePosition> checked(const FramePosition& caller) const;
  bool is_plausible(const FramePosition& caller) const;
  bool is_whole_frame(const CodeBlob& blob, const FramePosition& frame) const;
  bool is_plausible_in_blob(const CodeBlob& blob, const FramePosition& caller) const;

  const Layout& layout_;
  const CodeCache& code_;
  const NativeWalker& native_;
  const Registers& registers_;
  const StackMemory& stack_;
};

}  // namespace hotlens::agent
