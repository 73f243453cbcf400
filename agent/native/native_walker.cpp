#include "agent/native/native_walker.h"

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

}  // namespace

class NativeWalker::Code {
 public:
  Code(NativeWalker& walker, Trace& trace)
      : walker_(walker), trace_(trace), first_frame_(trace.size()) {}

  const UnwindRule* enter(CodeAddress address) {
    site_ = walker_.find_site(address, trace_);
    if (!site_) {
      return nullptr;
    }

    if (trace_.is_full()) {
      site_->rule = UnwindRule::stop(StackEnd::depth_limit);
    }
    trace_.add(site_->frame);
    return &site_->rule;
  }

  const FrameRow* row(CodeAddress address) {
    const FrameTable& frames = site_->module->frames();
    const ElfAddress lookup = {address.lookup().value - site_->load_bias};
    const auto entry = frames.find(lookup);

    row_ = entry ? compute_row(frames.section(), *entry, lookup) : std::nullopt;
    return row_ ? &*row_ : nullptr;
  }

  void restart() { trace_.shrink_to(first_frame_); }

 private:
  NativeWalker& walker_;
  Trace& trace_;
  size_t first_frame_;
  std::optional<Site> site_;
  std::optional<FrameRow> row_;
};

std::optional<NativeWalker::Site> NativeWalker::find_site(CodeAddress address, const Trace& trace) {
  // Sampled instructions seldom repeat, and would push the return addresses out.
  const bool is_worth_caching = address.role == AddressRole::return_address;
  const auto cached =
      is_worth_caching ? sites_.find(address.address.value, trace.generation()) : std::nullopt;
  if (cached && cached->module->is_still_at(cached->load_bias)) {
    return cached;
  }

  const Module* module = modules_.find(address.lookup());
  const uint64_t load_bias = module != nullptr ? module->load_bias() : Module::not_loaded;
  if (load_bias == Module::not_loaded || !module->is_still_at(load_bias)) {
    return std::nullopt;
  }

  const ElfAddress in_module = {address.address.value - load_bias};
  const Site site = {.module = module,
                     .load_bias = load_bias,
                     .rule = rule_at(*module, in_module, address.role),
                     .frame = trace.intern_frame({.kind = FrameKind::native,
                                                  .role = address.role,
                                                  .owner = module->index(),
                                                  .address = in_module.value})};
  if (is_worth_caching) {
    sites_.store(address.address.value, trace.generation(), site);
  }
  return site;
}

StackEnd NativeWalker::walk(Registers& registers, const StackMemory& stack, Trace& trace) {
  Code code(*this, trace);
  return advance_walk(*register_roles(host_architecture), registers, stack, code);
}

}  // namespace hotlens::agent
