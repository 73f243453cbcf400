#include "agent/hotspot/walker.h"

#include "agent/hotspot/caller_search.h"
#include "agent/hotspot/vframe_array.h"
#include "core/unwind/step.h"

namespace hotlens::agent {
namespace {

// The kernel leaves this much below the stack pointer alone when it delivers a signal.
constexpr uint64_t red_zone_bytes = is_x86 ? 128 : 0;

// The fault guard stands in for the bounds of a stack that the JVM does not know.
constexpr uint64_t assumed_stack_bytes = 8 << 20;

StackMemory memory_of(const RuntimeRange& stack, uint64_t sp) {
  RuntimeRange range = {{sp - red_zone_bytes}, stack.end};

  // The thread may be on a signal stack, from which the walk comes back to the usual one.
  if (!stack.contains({sp})) {
    range.start = stack.size() != 0 ? std::min(range.start, stack.start) : range.start;
    range.end = std::max(stack.end, {sp + assumed_stack_bytes});
  }
  return {range.start.value, {reinterpret_cast<const uint8_t*>(range.start.value), range.size()}};
}

// How the walk came to a frame, which tells how far the frame's shape can be trusted.
enum class Origin : uint8_t {
  anywhere,   // It was interrupted, or it called a stub or native code without telling the JVM.
  java_call,  // It called a Java method.
  anchor,     // The JVM has noted it as the thread's last Java frame.
};

}  // namespace

class Walker::Walk {
 public:
  Walk(Walker& walker, const Registers& registers, const VmThread& thread, Trace& trace)
      : walker_(walker),
        layout_(walker.layout_),
        code_(walker.code_),
        frames_(walker.frames_),
        trace_(trace),
        thread_(thread.java_thread),
        stack_(memory_of(thread.stack, registers[host_roles.stack_pointer])),
        registers_(registers),
        anchor_(thread_ != 0 ? thread_ + layout_.thread.anchor.value() : 0),
        continuation_(walker.continuations_.innermost_entry(thread_)) {}

  StackEnd run() {
    const bool skips_native =
        pc() == 0 && registers_.program_counter.role == at_last_java_frame.role;
    if (const auto anchored = skips_native ? anchored_frame() : std::nullopt) {
      go_to(*anchored, Origin::anchor);
    }

    // A few steps add no frame.
    for (size_t steps = 0; !trace_.is_full() && steps < 2 * trace_.size() + 16; ++steps) {
      if (const StepResult end = step()) {
        return *end;
      }
    }
    return trace_.is_full() ? StackEnd::depth_limit : StackEnd::bad_java_frame;
  }

 private:
  uint64_t pc() const { return registers_.program_counter.address.value; }
  uint64_t sp() const { return registers_[host_roles.stack_pointer]; }
  uint64_t fp() const { return registers_.get(host_roles.frame_pointer).value_or(0); }

  CallerSearch search() const { return {layout_, code_, walker_.native_, registers_, stack_}; }

  StepResult go_to(const FramePosition& frame, Origin origin) {
    registers_.forget_all_but(host_roles.stack_pointer);
    registers_.set(host_roles.stack_pointer, frame.sp);
    registers_.set(host_roles.frame_pointer, frame.fp);
    if (frame.caller_sp != 0) {
      registers_.set(caller_sp_registers.back(), frame.caller_sp);
    }

    registers_.program_counter = {{frame.pc}, AddressRole::return_address};
    origin_ = origin;
    return std::nullopt;
  }

  // The place that the next frame is shown at, if it is in this code.
  CodeAddress place_in(RuntimeRange code) {
    const CodeAddress exact = std::exchange(exact_place_, {});
    return code.contains(exact.lookup()) ? exact : registers_.program_counter;
  }

  void add_stub(EntryId blob, RuntimeRange code = {}) {
    trace_.add(JavaFrames::stub(blob, place_in(code), trace_));
  }

  void add_compiled(const CompiledSite& site) {
    const CodeAddress exact = std::exchange(exact_place_, {});
    const bool moves = exact.address.value != 0 && exact.address.value != pc() &&
                       CodeBlob(layout_, site.nmethod).code().contains(exact.address);
    trace_.add(moves ? JavaFrames::moved(site, exact, trace_) : site.frame);
  }

  StepResult step() {
    if (code_.is_in_interpreter(pc())) {
      return origin_ == Origin::anywhere ? step_in_interpreter() : step_interpreted();
    }
    if (!code_.contains(pc())) {
      return origin_ == Origin::anywhere ? step_native() : StackEnd::bad_java_frame;
    }
    if (pc() == code_.call_stub_return()) {
      return step_call_stub();
    }
    if (walker_.continuations_.is_barrier(pc())) {
      return step_barrier();
    }
    if (const auto site = frames_.compiled(registers_.program_counter, sp(), stack_, trace_)) {
      return step_compiled(*site);
    }

    const auto blob = code_.find(pc());
    if (!blob && trace_.size() == 0) {
      add_stub(CodeCapture::unknown(trace_));
    }
    return blob && !blob->is_nmethod() ? step_stub(*blob) : StackEnd::bad_java_frame;
  }

  std::optional<FramePosition> anchored_frame() const {
    const uint64_t last_sp = anchor_ != 0 ? layout_.anchor.sp.of(anchor_) : 0;
    if (last_sp < sp()) {
      return std::nullopt;
    }

    const uint64_t last_pc = layout_.anchor.pc.of(anchor_);
    return FramePosition{.pc = last_pc != 0 ? last_pc : caller_by_size(stack_, last_sp, 0).pc,
                         .sp = last_sp,
                         .fp = layout_.anchor.fp.of(anchor_)};
  }

  StepResult step_native() {
    const auto anchored = anchored_frame();
    const StackEnd end = walker_.native_.walk(registers_, stack_, trace_);
    const bool has_reached_java =
        code_.contains(pc()) && registers_.knows(host_roles.stack_pointer);

    if (!anchored || end == StackEnd::depth_limit) {
      return has_reached_java ? StepResult() : end;
    }
    if (has_reached_java) {
      exact_place_ = registers_.program_counter;
    } else {
      trace_.add_gap();
    }
    return go_to(*anchored, Origin::anchor);
  }

  // The JVM has called Java. It keeps the anchor of the Java frames further down in a wrapper.
  StepResult step_call_stub() {
    const auto wrapper = stack_.read(fp() + call_wrapper_slot);
    if (!wrapper || *wrapper <= fp() || !stack_.read(*wrapper)) {
      return StackEnd::bad_java_frame;
    }

    add_stub(CodeCapture::call_stub(trace_));
    anchor_ = *wrapper + layout_.anchor.in_call_wrapper.value();
    return go_to(caller_by_size(stack_, fp(), 16), Origin::anywhere);
  }

  StepResult leave_interpreted(std::optional<EntryId> frame, const FramePosition& caller) {
    if (!frame) {
      return StackEnd::bad_java_frame;
    }

    trace_.add(*frame);
    return go_to(caller, Origin::java_call);
  }

  StepResult step_interpreted() {
    if (fp() < sp()) {
      return StackEnd::bad_java_frame;
    }

    // A frame in a call to Java returns to a codelet that does none of its work.
    const bool is_in_codelet = origin_ == Origin::anchor || exact_place_.address.value != 0;
    const auto state = InterpreterState::read(stack_, fp());
    const auto frame = is_in_codelet
                           ? frames_.interpreted(state, trace_, place_in(code_.interpreter()))
                           : frames_.interpreted_caller(state, trace_);
    return leave_interpreted(frame, caller_of_interpreted(stack_, fp()));
  }

  StepResult step_in_interpreter() {
    const auto found = search().from_interpreter();
    if (found && found->state) {
      return leave_interpreted(frames_.interpreted(*found->state, trace_, place_in({})),
                               found->caller);
    }

    // Between two interpreted methods, the time is the caller's.
    if (!found || !code_.is_in_interpreter(found->caller.pc)) {
      add_stub(frames_.capture().interpreter(trace_));
    } else {
      exact_place_ = registers_.program_counter;
    }
    return found ? go_to(found->caller, Origin::java_call) : StackEnd::bad_java_frame;
  }

  StepResult step_compiled(const CompiledSite& site) {
    if (site.intrinsic == Intrinsic::enter && origin_ == Origin::java_call) {
      return leave_continuation(site);
    }
    if (site.intrinsic == Intrinsic::yield) {
      first_yielding_frame_ = trace_.size() + 1;
    }

    if (site.follows_call || origin_ == Origin::anchor) {
      add_compiled(site);
      return go_to(caller_by_size(stack_, sp(), site.frame_bytes), Origin::java_call);
    }
    return origin_ == Origin::anywhere ? step_in_nmethod(site) : StackEnd::bad_java_frame;
  }

  StepResult step_in_nmethod(const CompiledSite& site) {
    const Nmethod nmethod(layout_, site.nmethod);
    const auto caller = search().from_nmethod(nmethod);
    if (!caller) {
      trace_.add(site.frame);
      return StackEnd::bad_java_frame;
    }

    // A call that the method makes through one of its own trampolines.
    if (nmethod.is_in_stubs(pc()) && caller->sp <= sp() + 8) {
      exact_place_ = registers_.program_counter;
      return go_to(*caller, Origin::anywhere);
    }

    if (nmethod.blob().is_in_prologue(pc())) {
      trace_.add(JavaFrames::outermost(site, 0, trace_));
    } else if (caller->sp < sp() + site.frame_bytes) {
      trace_.add(JavaFrames::outermost(site, unknown_position, trace_));
    } else {
      trace_.add(site.frame);
    }
    return go_to(*caller, Origin::java_call);
  }

  StepResult step_stub(const CodeBlob& blob) {
    add_stub(frames_.capture().stub(blob, trace_), blob.code());

    if (walker_.continuations_.is_thawing(pc())) {
      return go_to_continuation_entry();
    }
    if (blob.replaces_frames()) {
      return step_deoptimization(blob);
    }
    if (origin_ == Origin::anchor && blob.frame_bytes() != 0) {
      return go_to(caller_by_size(stack_, sp(), blob.frame_bytes()), Origin::anywhere);
    }

    const auto caller = search().from_stub(blob);
    return caller ? go_to(*caller, Origin::anywhere) : StackEnd::bad_java_frame;
  }

  StepResult step_deoptimization(const CodeBlob& blob) {
    if (const uint64_t array = thread_ != 0 ? layout_.thread.deoptimizing.of(thread_) : 0) {
      const auto caller = add_replaced_frames(layout_, array, frames_, trace_);
      return caller ? go_to(*caller, Origin::java_call) : StackEnd::deoptimization;
    }

    // Before that the compiled frame is still there, and afterwards the new ones are whole.
    const auto caller = origin_ == Origin::anchor ? caller_by_size(stack_, sp(), blob.frame_bytes())
                                                  : search().from_stub_before_call(blob);
    return caller && code_.contains(caller->pc) ? go_to(*caller, Origin::anchor)
                                                : StackEnd::deoptimization;
  }

  StepResult step_barrier() {
    const size_t first_in_heap = trace_.size();
    const bool has_entry = stack_.read(continuation_).has_value();

    // There is a barrier only if there are frames to fetch.
    if (!has_entry || !walker_.continuations_.add_frames_in_heap(continuation_, stack_, trace_) ||
        trace_.size() == first_in_heap) {
      trace_.shrink_to(first_in_heap);
      return StackEnd::continuation;
    }

    // Late in a yield, the frames that are still on the stack are in the heap as well.
    if (first_yielding_frame_ < first_in_heap &&
        trace_[first_yielding_frame_] == trace_[first_in_heap]) {
      trace_.erase(first_yielding_frame_, first_in_heap);
    }
    return go_to_continuation_entry();
  }

  StepResult go_to_continuation_entry() {
    if (continuation_ == 0) {
      return StackEnd::continuation;
    }
    return go_to({walker_.continuations_.entry_return(), continuation_}, Origin::java_call);
  }

  // Arguments on the stack may lie between the entry and the frame above it.
  StepResult leave_continuation(const CompiledSite& site) {
    uint64_t entry = sp();
    if (continuation_ != 0) {
      entry = std::exchange(continuation_, Continuations::parent_of(continuation_, stack_));
    }

    trace_.add(site.frame);
    return go_to(caller_by_size(stack_, entry, site.frame_bytes), Origin::java_call);
  }

  Walker& walker_;
  const Layout& layout_;
  const CodeCache& code_;
  JavaFrames& frames_;
  Trace& trace_;
  const uint64_t thread_;
  const StackMemory stack_;

  Registers registers_;
  Origin origin_ = Origin::anywhere;
  uint64_t anchor_;        // The JavaFrameAnchor of the next run of Java frames.
  uint64_t continuation_;  // The ContinuationEntry that the walk will come to next.

  // Where the next frame really is, if the walk goes on from another address in its code.
  CodeAddress exact_place_;
  size_t first_yielding_frame_ = SIZE_MAX;
};

StackEnd Walker::walk(const Registers& registers, const VmThread& thread, Trace& trace) {
  const RuntimeAddress sp = {registers[host_roles.stack_pointer]};
  if (thread.stack.contains(sp) && !code_.contains(registers.program_counter.address.value)) {
    native_.prefetch_callers(registers.get(host_roles.frame_pointer).value_or(0),
                             {sp, thread.stack.end});
  }

  return Walk(*this, registers, thread, trace).run();
}

}  // namespace hotlens::agent
