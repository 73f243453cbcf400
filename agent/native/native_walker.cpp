#include "agent/native/native_walker.h"

#include "agent/lookahead/lookahead.h"
#include "agent/system/fault_guard.h"
#include "core/unwind/fallback_rule.h"
#include "core/unwind/frame_program.h"
#include "core/unwind/walker.h"

namespace hotlens::agent {
namespace {

UnwindRule rule_at(const Module& module, ElfAddress address, AddressRole role) {
  const ElfAddress lookup = lookup_address(address, role);
  const auto entry = module.frames().find(lookup);
  if (!entry) {
    return fallback_rule(module.file(), module.frames(), nullptr, address, role);
  }

  const auto row = compute_row(module.frames().section(), *entry, lookup);
  return row ? compile_rule(*row, *register_roles(host_architecture))
             : UnwindRule::stop(StackEnd::bad_unwind_table);
}

// How far above its stack pointer a function keeps its frame pointer while it makes a call.
std::optional<uint64_t> frame_pointer_distance(const Module& module, ElfAddress address) {
  const auto entry = module.frames().find(address);
  const Bytes code =
      entry ? slice(module.file().bytes_at(entry->range.start), 0, entry->range.size()) : Bytes();

  const RegisterRoles& roles = *register_roles(host_architecture);
  const RuntimeAddress start = {reinterpret_cast<uint64_t>(code.data())};
  const StackMemory no_stack;
  Registers registers;
  registers.program_counter.address = start;
  registers.set(roles.stack_pointer, uint64_t{1} << 32);

  Lookahead lookahead(host_architecture, {start, start + code.size()}, registers, no_stack);
  lookahead.run(256, [&] { return lookahead.follows_call(); });

  const Word sp = lookahead.machine().get(roles.stack_pointer);
  const Word fp = lookahead.machine().get(roles.frame_pointer);
  return lookahead.follows_call() && sp && fp ? Word(*fp - *sp) : std::nullopt;
}

}  // namespace

class NativeWalker::Code {
 public:
  Code(NativeWalker& walker, Trace& trace)
      : walker_(walker), trace_(trace), first_frame_(trace.size()) {}

  const UnwindRule* enter(CodeAddress address) {
    if (!walker_.find_site(address, trace_, site_)) {
      return nullptr;
    }

    if (trace_.is_full()) {
      site_.rule = UnwindRule::stop(StackEnd::depth_limit);
    }
    trace_.add(site_.frame);
    return &site_.rule;
  }

  const FrameRow* row(CodeAddress address) {
    const FrameTable& frames = site_.module->frames();
    const ElfAddress lookup = {address.lookup().value - site_.load_bias};
    const auto entry = frames.find(lookup);

    row_ = entry ? compute_row(frames.section(), *entry, lookup) : std::nullopt;
    return row_ ? &*row_ : nullptr;
  }

  void restart() { trace_.shrink_to(first_frame_); }

 private:
  NativeWalker& walker_;
  Trace& trace_;
  size_t first_frame_;
  Site site_ = {};
  std::optional<FrameRow> row_;
};

bool NativeWalker::find_site(CodeAddress address, const Trace& trace, Site& site) {
  const bool is_cached = address.role == AddressRole::return_address
                             ? returns_.find(address.address.value, trace.generation(), site)
                             : instructions_.find(address.address.value, trace.generation(), site);
  return (is_cached && site.module->is_still_at(site.load_bias)) || add_site(address, trace, site);
}

bool NativeWalker::add_site(CodeAddress address, const Trace& trace, Site& site) {
  const Module* module = modules_.find(address.lookup());
  const uint64_t load_bias = module != nullptr ? module->load_bias() : Module::not_loaded;
  if (load_bias == Module::not_loaded || !module->is_still_at(load_bias)) {
    return false;
  }

  const ElfAddress in_module = {address.address.value - load_bias};
  const Frame frame = {.kind = FrameKind::native,
                       .role = address.role,
                       .owner = module->index(),
                       .address = in_module.value};
  trace.entries().prefetch_bucket(bytes_of(std::span(&frame, 1)));

  site = {.module = module,
          .load_bias = load_bias,
          .rule = rule_at(*module, in_module, address.role),
          .frame = trace.intern_frame(frame)};
  if (address.role == AddressRole::return_address) {
    returns_.store(address.address.value, trace.generation(), site);
  } else {
    instructions_.store(address.address.value, trace.generation(), site);
  }
  return true;
}

// Each step of a walk waits for the one before. libjvm keeps frame pointers, which tell most of the
// return addresses ahead of time. A wrong guess does no harm.
void NativeWalker::prefetch_callers(uint64_t frame_pointer, RuntimeRange stack) const {
  constexpr unsigned most_callers = 12;

  for (unsigned count = 0; count < most_callers; ++count) {
    if (!stack.contains({frame_pointer}) || !stack.contains({frame_pointer + 15})) {
      return;
    }
    returns_.prefetch(peek(frame_pointer + 8));
    frame_pointer = peek(frame_pointer);
  }
}

StackEnd NativeWalker::walk(Registers& registers, const StackMemory& stack, Trace& trace) {
  const RegisterRoles& roles = *register_roles(host_architecture);
  Code code(*this, trace);
  const StackEnd end = advance_walk(roles, registers, stack, code);
  if (end != StackEnd::bad_unwind_table || registers.knows(roles.frame_pointer)) {
    return end;
  }

  // The kernel does not tell the frame pointer of a thread that sleeps, but its prologue does.
  Site site = {};
  const uint64_t pc = registers.program_counter.lookup().value;
  const auto distance = find_site(registers.program_counter, trace, site)
                            ? frame_pointer_distance(*site.module, {pc - site.load_bias})
                            : std::nullopt;
  if (!distance || trace.size() == 0) {
    return end;
  }

  registers.set(roles.frame_pointer, registers[roles.stack_pointer] + *distance);
  trace.shrink_to(trace.size() - 1);
  Code rest(*this, trace);
  return advance_walk(roles, registers, stack, rest);
}

}  // namespace hotlens::agent
