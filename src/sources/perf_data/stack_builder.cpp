#include "sources/perf_data/stack_builder.h"

#include "core/perf/extensions.h"
#include "core/perf/user_registers.h"
#include "core/unwind/fallback_rule.h"
#include "core/unwind/walker.h"
#include "sources/perf_data/chain_check.h"
#include "sources/perf_data/chain_splice.h"

namespace hotlens::perf_data {
namespace {

// The smallest branch buffer that can hold a call stack.
constexpr size_t shallowest_branch_stack = 16;

bool has_field(const perf_event_attr& attribute, uint64_t field) {
  return (attribute.sample_type & field) != 0;
}

// Other kinds of branch record are a history, not a stack.
bool has_branch_stack(const perf_event_attr& attribute) {
  return has_field(attribute, PERF_SAMPLE_BRANCH_STACK) &&
         (attribute.branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK) != 0;
}

}  // namespace

StackBuilder::Chain StackBuilder::split_chain(const perf_event_attr& attribute,
                                              const perf::SampleRecord& sample) {
  Chain chain;
  ChainPart other;
  ChainPart* part = sample.cpu_mode == PERF_RECORD_MISC_KERNEL ? &chain.kernel : &chain.user;
  size_t address_count = 0;

  for (size_t index = 0; index < sample.call_chain.size(); ++index) {
    const uint64_t word = sample.call_chain[index];
    if (word < PERF_CONTEXT_MAX) {
      // The kernel ends a walk by frame pointers with whatever it read last, often zero.
      part->end = word != 0 ? index + 1 : part->end;
      ++address_count;
      continue;
    }

    part = word == PERF_CONTEXT_KERNEL ? &chain.kernel
           : word == PERF_CONTEXT_USER ? &chain.user
                                       : &other;
    *part = {index + 1, index + 1};
  }

  const size_t limit =
      attribute.sample_max_stack != 0 ? attribute.sample_max_stack : perf::default_max_stack;
  chain.is_at_limit = address_count == limit;
  return chain;
}

StackEnd StackBuilder::build(const perf_event_attr& attribute, const perf::SampleRecord& sample,
                             const AddressSpaces& spaces) {
  const Chain chain = split_chain(attribute, sample);
  const bool is_in_kernel = sample.cpu_mode == PERF_RECORD_MISC_KERNEL;
  const bool is_in_user = sample.cpu_mode == PERF_RECORD_MISC_USER ||
                          sample.cpu_mode == PERF_RECORD_MISC_CPUMODE_UNKNOWN;
  list_.truncate(0);
  kernel_frame_count_ = 0;
  stack_top_ = 0;

  // The addresses of a virtual machine or a hypervisor mean nothing in the host's mappings.
  if (!is_in_kernel && !is_in_user) {
    static const AddressSpace nothing;
    list_.begin_part(nothing);
    list_.add({{sample.ip}});
    return StackEnd::outside_code;
  }

  if (is_in_kernel) {
    list_.begin_part(spaces.kernel);
    add_chain_part(sample, chain.kernel);
    put_sampled_address_first(sample);
    kernel_frame_count_ = list_.size();
  }

  // hotlens's own recorder has finished the chain.
  if (const auto stored_end = perf::decode_stack_end(sample.transaction)) {
    list_.begin_part(spaces.user, spaces.generated);
    add_chain_part(sample, chain.user);
    put_sampled_address_first(sample);
    return *stored_end;
  }

  const bool has_call_graph =
      has_field(attribute, PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER) ||
      has_branch_stack(attribute);
  if (is_in_kernel && (!has_call_graph || (chain.is_at_limit && chain.user.empty()))) {
    return has_call_graph ? StackEnd::depth_limit : StackEnd::no_call_graph;
  }

  if (is_in_kernel && attribute.exclude_callchain_kernel && !attribute.exclude_kernel) {
    list_.insert_gap(list_.size());
  }

  list_.begin_part(spaces.user, spaces.generated);
  const StackEnd end =
      has_call_graph ? add_user_frames(attribute, sample, chain) : StackEnd::no_call_graph;
  if (is_in_user) {
    put_sampled_address_first(sample);
  }

  // A kernel thread has no mappings, and nothing below its kernel frames.
  const bool is_kernel_thread =
      is_in_kernel && list_.size() == list_.part_start() && spaces.user.empty();
  return is_kernel_thread && !chain.kernel.empty() ? StackEnd::complete : end;
}

void StackBuilder::add_chain_part(const perf::SampleRecord& sample, ChainPart part) {
  for (size_t index = part.begin; index < part.end; ++index) {
    const AddressRole role =
        index == part.begin ? AddressRole::instruction : AddressRole::return_address;
    list_.add({{sample.call_chain[index]}, role});
  }
}

// For a precise event, the chain and the registers are from a few instructions later.
void StackBuilder::put_sampled_address_first(const perf::SampleRecord& sample) {
  const CodeAddress sampled = {{sample.ip}};

  if (list_.size() == 0) {
    list_.add(sampled);
  } else if (sample.ip != 0 && list_.frames().front().address.address != sampled.address) {
    list_.replace(0, sampled);
  }
}

StackEnd StackBuilder::add_user_frames(const perf_event_attr& attribute,
                                       const perf::SampleRecord& sample, const Chain& chain) {
  if (has_field(attribute, PERF_SAMPLE_STACK_USER) && !sample.registers.empty()) {
    return unwind(attribute, sample, chain);
  }

  if (has_branch_stack(attribute) && !sample.branches.empty()) {
    const bool is_in_user = sample.cpu_mode != PERF_RECORD_MISC_KERNEL;
    if (is_in_user || !chain.user.empty()) {
      list_.add({{is_in_user ? sample.ip : sample.call_chain[chain.user.begin]}});
    }

    add_branches(sample);
    const size_t count = sample.branches.size() / perf::words_per_branch;
    return check_branch_chain(list_,
                              count >= shallowest_branch_stack && std::has_single_bit(count));
  }

  if (chain.user.empty()) {
    return StackEnd::stack_not_captured;
  }

  add_chain_part(sample, chain.user);
  add_link_register(attribute, sample);
  return check_frame_pointer_chain(list_, architecture_, chain.is_at_limit);
}

StackEnd StackBuilder::unwind(const perf_event_attr& attribute, const perf::SampleRecord& sample,
                              const Chain& chain) {
  const RegisterRoles* roles = register_roles(architecture_);
  if (roles == nullptr) {
    return StackEnd::unsupported_architecture;
  }

  Registers registers =
      perf::user_registers(architecture_, attribute.sample_regs_user, sample.registers);
  const StackMemory memory = {registers[roles->stack_pointer], sample.stack, sample.stack_is_cut};
  const RecordedChain recorded = {sample.call_chain, chain.user.begin, chain.user.end,
                                  chain.is_at_limit, registers[roles->frame_pointer]};

  const StackEnd end = sample.register_abi == PERF_SAMPLE_REGS_ABI_64
                           ? walk(sample.pid, registers, memory)
                           : StackEnd::unsupported_architecture;
  stack_top_ = end == StackEnd::complete ? registers.get(roles->stack_pointer).value_or(0) : 0;

  if (list_.size() == list_.part_start()) {
    // In the middle of an exec, the registers are those of a program that is gone, stack and all.
    if (kernel_frame_count_ != 0 && sample.stack.empty() && end == StackEnd::outside_code) {
      return StackEnd::complete;
    }
    list_.add(registers.program_counter);
  }

  if (list_.has_guessed()) {
    return end == StackEnd::complete ? StackEnd::no_unwind_table : end;
  }

  if (end == StackEnd::complete ||
      list_.role_of(list_.frames().back()) == FunctionRole::thread_start) {
    return StackEnd::complete;
  }

  const uint64_t record = registers.get(roles->frame_pointer).value_or(0);
  return splice_chain(list_, recorded, memory, record, end, architecture_);
}

StackEnd StackBuilder::walk(int32_t pid, Registers& registers, const StackMemory& memory) {
  const RegisterRoles& roles = *register_roles(architecture_);
  if (live_ == nullptr) {
    return advance_walk(roles, registers, memory, list_);
  }

  const Registers first = registers;
  live_->begin_walk(pid);
  const StackEnd end = advance_walk(roles, registers, memory, list_);
  if (end != StackEnd::outside_code || !live_->has_given_rule()) {
    return end;
  }

  // The code has been replaced since, or builds a second frame inside its own.
  live_->begin_walk(0);
  list_.restart();
  registers = first;
  return advance_walk(roles, registers, memory, list_);
}

// Each branch is a call that has not returned. Its source is the call instruction itself.
void StackBuilder::add_branches(const perf::SampleRecord& sample) {
  for (size_t index = 0; index < sample.branches.size(); index += perf::words_per_branch) {
    list_.add({{sample.branches[index]}, AddressRole::instruction});
  }
}

// On AArch64 a function without a frame record keeps its caller in the link register, where the
// kernel's walk does not look. perf records the register for this purpose.
void StackBuilder::add_link_register(const perf_event_attr& attribute,
                                     const perf::SampleRecord& sample) {
  if (architecture_ != Architecture::aarch64 || sample.registers.empty()) {
    return;
  }

  const RegisterRoles& roles = *register_roles(architecture_);
  const auto link =
      perf::user_registers(architecture_, attribute.sample_regs_user, sample.registers)
          .get(roles.return_address);
  const UnwindRule rule = list_.rule_of(list_.frames()[list_.part_start()]);

  if (link && rule.kind == RuleKind::from_stack_pointer && rule.return_address_slot == 0) {
    list_.insert(list_.part_start() + 1,
                 {{*link & roles.address_mask}, AddressRole::return_address});
    list_.skip_frames(1);
  }
}

}  // namespace hotlens::perf_data
