#include "agent/hotspot/java_frames.h"

namespace hotlens::agent {
namespace {

EntryId intern_single(const Frame& frame, Scope scope, const Trace& trace) {
  return trace.intern_frame(frame, {&scope, 1});
}

Frame frame_at(FrameKind kind, EntryId blob, CodeAddress address) {
  return {.kind = kind, .role = address.role, .owner = blob, .address = address.address.value};
}

// Which of the candidates points into the method.
std::optional<size_t> find_bytecode(const InterpreterState& state, const KnownMethod& method) {
  for (size_t index = 0; index < state.bytecode_pointers.size(); ++index) {
    if (state.bytecode_pointers[index] - method.bytecodes < method.bytecode_size) {
      return index;
    }
  }
  return std::nullopt;
}

EntryId intern_interpreted(const Frame& frame, const InterpreterState& state,
                           const KnownMethod& method, const Trace& trace) {
  const auto candidate = find_bytecode(state, method);
  const auto index =
      candidate ? static_cast<int32_t>(state.bytecode_pointers[*candidate] - method.bytecodes)
                : unknown_position;
  return intern_single(frame, {method.entry, index}, trace);
}

}  // namespace

std::optional<EntryId> JavaFrames::interpreted(const InterpreterState& state, const Trace& trace,
                                               CodeAddress codelet) {
  const auto method = methods_.find(state.method, trace);
  if (!method) {
    return std::nullopt;
  }

  const Frame frame = frame_at(FrameKind::interpreted, capture_.interpreter(trace), codelet);
  return intern_interpreted(frame, state, *method, trace);
}

std::optional<EntryId> JavaFrames::interpreted_caller(const InterpreterState& state,
                                                      const Trace& trace) {
  const uint64_t stamp = methods_.stamp(trace);
  const size_t usual = bytecode_candidate_.load(std::memory_order_relaxed);
  const auto cached = calls_.find(state.bytecode_pointers[usual], stamp);
  if (cached && cached->method == state.method) {
    return static_cast<EntryId>(cached->frame);
  }

  const auto method = methods_.find(state.method, trace);
  if (!method) {
    return std::nullopt;
  }

  const auto candidate = find_bytecode(state, *method);
  const EntryId frame = intern_interpreted({.kind = FrameKind::interpreted}, state, *method, trace);
  if (candidate && *candidate != usual) {
    bytecode_candidate_ = *candidate;
  }
  if (candidate) {
    calls_.store(state.bytecode_pointers[*candidate], stamp, {state.method, frame});
  }
  return frame;
}

std::optional<EntryId> JavaFrames::interpreted(uint64_t method, int32_t bytecode_index,
                                               const Trace& trace) {
  const auto known = methods_.find(method, trace);
  if (!known) {
    return std::nullopt;
  }
  return intern_single({.kind = FrameKind::interpreted}, {known->entry, bytecode_index}, trace);
}

EntryId JavaFrames::outermost(const CompiledSite& site, int32_t bytecode_index,
                              const Trace& trace) {
  if (site.frame == 0) {
    return 0;
  }

  const EntryId method = scopes_of(trace.entries()[site.frame]).back().method;
  return intern_single(trace.entries().get<Frame>(site.frame), {method, bytecode_index}, trace);
}

EntryId JavaFrames::moved(const CompiledSite& site, CodeAddress address, const Trace& trace) {
  if (site.frame == 0) {
    return 0;
  }

  const auto frame = trace.entries().get<Frame>(site.frame);
  return trace.intern_frame(frame_at(frame.kind, frame.owner, address),
                            scopes_of(trace.entries()[site.frame]));
}

EntryId JavaFrames::stub(EntryId blob, CodeAddress address, const Trace& trace) {
  return trace.intern_frame(frame_at(FrameKind::stub, blob, address));
}

std::optional<EntryId> JavaFrames::with_inlined(const Nmethod& nmethod, const Frame& frame,
                                                const Trace& trace) {
  const uint64_t pc = lookup_address(RuntimeAddress{frame.address}, frame.role).value;
  Nmethod::Scope scope = {nmethod.method(), unknown_position, 0};
  if (const uint32_t innermost = nmethod.find_scope(pc)) {
    scope = nmethod.read_scope(innermost);
    scope.bytecode_index = scope.position(true);
  }

  const std::span<Scope> scopes = trace.workspace().scopes;
  for (size_t count = 1; count <= scopes.size(); ++count) {
    const auto method = methods_.find(scope.method, trace);
    if (!method) {
      break;
    }

    scopes[count - 1] = {method->entry, scope.bytecode_index};
    if (scope.caller == 0) {
      return trace.intern_frame(frame, scopes.first(count));
    }
    scope = nmethod.read_scope(scope.caller);
  }
  return std::nullopt;
}

Intrinsic JavaFrames::intrinsic_of(const Nmethod& nmethod) const {
  const bool is_native = nmethod.blob().name() != "nmethod";
  const std::string_view name = is_native ? methods_.name_of(nmethod.method()) : "";

  if (name == "enterSpecial") {
    return Intrinsic::enter;
  }
  return name == "doYield" ? Intrinsic::yield : Intrinsic::none;
}

bool JavaFrames::find_cached(CodeAddress address, const Trace& trace, CompiledSite& site) const {
  return address.role == AddressRole::return_address &&
         sites_.find(address.address.value, trace.generation(), site) &&
         Nmethod(layout_, site.nmethod).is_still(site.compile_id);
}

std::optional<CompiledSite> JavaFrames::add_site(CodeAddress address, const Trace& trace) {
  const uint64_t pc = address.address.value;
  const bool is_return = address.role == AddressRole::return_address;

  const auto blob = code_.find(pc);
  if (!blob || !blob->is_nmethod()) {
    return std::nullopt;
  }

  const Nmethod nmethod(layout_, blob->address());
  const FrameKind kind = nmethod.is_c1() ? FrameKind::c1 : FrameKind::optimized;
  const EntryId compilation = capture_.compilation(nmethod, trace);
  const auto frame = with_inlined(nmethod, frame_at(kind, compilation, address), trace);
  if (!frame) {
    return std::nullopt;
  }

  const CompiledSite site = {.nmethod = blob->address(),
                             .compile_id = nmethod.compile_id(),
                             .frame_bytes = static_cast<uint32_t>(blob->frame_bytes()),
                             .frame = *frame,
                             .follows_call = is_return && nmethod.has_call_before(pc),
                             .is_deopt_handler = nmethod.is_deopt_handler(pc),
                             .intrinsic = intrinsic_of(nmethod)};

  // Sampled instructions seldom repeat, and would push the return addresses out.
  if (is_return && CodeCapture::has_content(compilation, trace)) {
    sites_.store(pc, trace.generation(), site);
  }
  return site;
}

// This and compiled() return one variable on all paths, so that it is never copied.
std::optional<CompiledSite> JavaFrames::find_site(CodeAddress address, const Trace& trace) {
  std::optional<CompiledSite> site(std::in_place);
  if (!find_cached(address, trace, *site)) {
    site = add_site(address, trace);
  }
  return site;
}

std::optional<CompiledSite> JavaFrames::before_deoptimization(const CompiledSite& handler,
                                                              uint64_t sp, const StackMemory& stack,
                                                              const Trace& trace) {
  const uint64_t pc =
      stack.read(Nmethod(layout_, handler.nmethod).original_pc_slot(sp)).value_or(0);
  const auto original = find_site({{pc}, AddressRole::return_address}, trace);
  return original && original->nmethod == handler.nmethod ? original : std::nullopt;
}

std::optional<CompiledSite> JavaFrames::compiled(CodeAddress address, uint64_t sp,
                                                 const StackMemory& stack, const Trace& trace) {
  std::optional<CompiledSite> site = find_site(address, trace);
  if (site && site->is_deopt_handler) {
    site = before_deoptimization(*site, sp, stack, trace);
  }
  return site;
}

}  // namespace hotlens::agent
