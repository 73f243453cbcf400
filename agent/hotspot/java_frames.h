// Turns the state of one frame of generated code into an entry of the storage.
#pragma once

#include "agent/hotspot/code_capture.h"
#include "agent/hotspot/frame_layout.h"

namespace hotlens::agent {

// What an interpreted frame says about its place in the program.
struct InterpreterState {
  uint64_t method = 0;

  // Candidates, the most recent first.
  std::array<uint64_t, 1 + interpreter_slot::bytecode_pointer.size()> bytecode_pointers = {};

  template <typename Memory>
  static InterpreterState read(const Memory& memory, uint64_t fp) {
    InterpreterState state = {.method = memory.read(fp + interpreter_slot::method).value_or(0)};
    for (size_t index = 0; index < interpreter_slot::bytecode_pointer.size(); ++index) {
      state.bytecode_pointers[index + 1] =
          memory.read(fp + interpreter_slot::bytecode_pointer[index]).value_or(0);
    }
    return state;
  }
};

// The two native methods of jdk.internal.vm.Continuation that switch stacks.
enum class Intrinsic : uint8_t { none, enter, yield };

// What is known about one address in an nmethod.
struct CompiledSite {
  uint64_t nmethod = 0;
  uint32_t compile_id = 0;
  uint32_t frame_bytes = 0;
  EntryId frame = 0;
  bool follows_call = false;  // The debug data has a call that returns here.
  bool is_deopt_handler = false;
  Intrinsic intrinsic = Intrinsic::none;
};

// All of it is safe in a signal handler, inside a fault guard. Empty means that there is no such
// frame.
class JavaFrames {
 public:
  JavaFrames(const Layout& layout, const CodeCache& code, const Modules& modules,
             const std::atomic<uint32_t>& collections)
      : layout_(layout),
        code_(code),
        methods_(layout, collections),
        capture_(layout, code, modules, methods_) {}

  // For a frame that has called a Java method.
  std::optional<EntryId> interpreted_caller(const InterpreterState& state, const Trace& trace);

  // For a frame that is running in a codelet, or has called a stub or the JVM from there.
  std::optional<EntryId> interpreted(const InterpreterState& state, const Trace& trace,
                                     CodeAddress codelet);
  std::optional<EntryId> interpreted(uint64_t method, int32_t bytecode_index, const Trace& trace);

  // For a frame that awaits deoptimization, the site that it was going to return to.
  std::optional<CompiledSite> compiled(CodeAddress address, uint64_t sp, const StackMemory& stack,
                                       const Trace& trace);

  // The method alone, for a prologue or an epilogue, which belongs to none of the inlined ones.
  static EntryId outermost(const CompiledSite& site, int32_t bytecode_index, const Trace& trace);

  // The same frame, at another address of its code.
  static EntryId moved(const CompiledSite& site, CodeAddress address, const Trace& trace);

  // `blob` is one of those that `capture()` gives.
  static EntryId stub(EntryId blob, CodeAddress address, const Trace& trace);
  CodeCapture& capture() { return capture_; }

 private:
  struct InterpretedCall {
    uint64_t method;
    uint64_t frame;
    std::array<uint64_t, 3> unused;
  };

  Intrinsic intrinsic_of(const Nmethod& nmethod) const;
  bool find_cached(CodeAddress address, const Trace& trace, CompiledSite& site) const;
  std::optional<CompiledSite> add_site(CodeAddress address, const Trace& trace);
  std::optional<CompiledSite> find_site(CodeAddress address, const Trace& trace);
  std::optional<CompiledSite> before_deoptimization(const CompiledSite& handler, uint64_t sp,
                                                    const StackMemory& stack, const Trace& trace);
  std::optional<EntryId> with_inlined(const Nmethod& nmethod, const Frame& frame,
                                      const Trace& trace);

  const Layout& layout_;
  const CodeCache& code_;
  Methods methods_;
  CodeCapture capture_;
  LossyCache<CompiledSite, 13> sites_;

  // By the pointer to the bytecode, which has always been found in this one of the candidates.
  LossyCache<InterpretedCall, 11> calls_;
  std::atomic<size_t> bytecode_candidate_ = 0;
};

}  // namespace hotlens::agent
