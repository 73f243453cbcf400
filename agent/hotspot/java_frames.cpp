#include "agent/hotspot/java_frames.h"

namespace hotlens::agent {
namespace {

EntryId intern_single(FrameKind kind, Scope scope, const Trace& trace) {
  return trace.intern_frame({.kind = kind}, {&scope, 1});
}

FrameKind kind_of(const Nmethod& nmethod) {
  return nmethod.is_c1() ? FrameKind::c1 : FrameKind::optimized;
}

}  // namespace

std::optional<EntryId> JavaFrames::interpreted(const InterpreterState& state, const Trace& trace) {
  const auto method = methods_.find(state.method, trace);
  if (!method) {
    return std::nullopt;
  }

  for (const uint64_t pointer : state.bytecode_pointers) {
    if (const uint64_t index = pointer - method->bytecodes; index < method->bytecode_size) {
      return intern_single(FrameKind::interpreted, {method->entry, static_cast<int32_t>(index)},
                           trace);
    }
  }
  return intern_single(FrameKind::interpreted, {method->entry, unknown_position}, trace);
}

std::optional<EntryId> JavaFrames::interpreted(uint64_t method, int32_t bytecode_index,
                                               const Trace& trace) {
  const auto known = methods_.find(method, trace);
  if (!known) {
    return std::nullopt;
  }
  return intern_single(FrameKind::interpreted, {known->entry, bytecode_index}, trace);
}

EntryId JavaFrames::outermost(const Nmethod& nmethod, int32_t bytecode_index, const Trace& trace) {
  const auto method = methods_.find(nmethod.method(), trace);
  return method ? intern_single(kind_of(nmethod), {method->entry, bytecode_index}, trace) : 0;
}

EntryId JavaFrames::stub(std::string_view name, CodeAddress address, const Trace& trace) {
  return trace.intern_frame({.kind = FrameKind::stub,
                             .role = address.role,
                             .owner = trace.intern_text(name),
                             .address = address.address.value});
}

std::optional<EntryId> JavaFrames::with_inlined(const Nmethod& nmethod, uint64_t pc,
                                                const Trace& trace) {
  Nmethod::Scope scope = {nmethod.method(), unknown_position, 0};
  if (const uint32_t innermost = nmethod.find_scope(pc)) {
    scope = nmethod.read_scope(innermost);
  }

  const std::span<Scope> scopes = trace.workspace().scopes;
  for (size_t count = 1; count <= scopes.size(); ++count) {
    const auto method = methods_.find(scope.method, trace);
    if (!method) {
      break;
    }

    scopes[count - 1] = {method->entry, scope.bytecode_index};
    if (scope.caller == 0) {
      return trace.intern_frame({.kind = kind_of(nmethod)}, scopes.first(count));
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

std::optional<CompiledSite> JavaFrames::find_site(CodeAddress address, const Trace& trace) {
  const uint64_t pc = address.address.value;
  const bool is_return = address.role == AddressRole::return_address;

  // The code cache reuses addresses, but never a compile id.
  if (const auto cached = is_return ? sites_.find(pc, trace.generation()) : std::nullopt) {
    const Nmethod nmethod(layout_, cached->nmethod);
    if (nmethod.blob().is_allocated() && nmethod.compile_id() == cached->compile_id) {
      return cached;
    }
  }

  const auto blob = code_.find(pc);
  if (!blob || !blob->is_nmethod()) {
    return std::nullopt;
  }

  const Nmethod nmethod(layout_, blob->address());
  const auto frame = with_inlined(nmethod, address.lookup().value, trace);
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
  if (is_return) {
    sites_.store(pc, trace.generation(), site);
  }
  return site;
}

std::optional<CompiledSite> JavaFrames::compiled(CodeAddress address, uint64_t sp,
                                                 const StackMemory& stack, const Trace& trace) {
  const auto site = find_site(address, trace);
  if (!site || !site->is_deopt_handler) {
    return site;
  }

  const uint64_t pc = stack.read(Nmethod(layout_, site->nmethod).original_pc_slot(sp)).value_or(0);
  const auto original = find_site({{pc}, AddressRole::return_address}, trace);
  return original && original->nmethod == site->nmethod ? original : std::nullopt;
}

}  // namespace hotlens::agent
