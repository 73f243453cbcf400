#include "core/unwind/fallback_rule.h"

#include <algorithm>

#include "core/elf/plt.h"
#include "core/machine_code/aarch64.h"
#include "core/machine_code/x86_64.h"

namespace hotlens {
namespace {

// The start-up code of glibc's dynamic linker and of musl has no table, and often no symbol.
constexpr uint64_t longest_entry_code = 96;

// How much of the code before an instruction the patterns need.
constexpr uint64_t context_size = 16;

bool is_entry_code(const ElfView& file, const FrameTable& frames, const Symbol* function,
                   ElfAddress address) {
  const ElfAddress entry = file.entry_point();
  if (function != nullptr) {
    return function->range.start == entry || function->name == "_dl_start_user";
  }

  const bool has_own_table = frames.find(entry).has_value();
  const ElfAddress end = std::min(entry + longest_entry_code, frames.next_boundary(entry));
  return entry.value != 0 && !has_own_table && ElfRange{entry, end}.contains(address);
}

}  // namespace

const RegisterRoles* register_roles(Architecture architecture) {
  switch (architecture) {
    case Architecture::x86_64:
      return &x86_64::register_roles;
    case Architecture::aarch64:
      return &aarch64::register_roles;
    case Architecture::other:
      break;
  }
  return nullptr;
}

UnwindRule fallback_rule(const ElfView& file, const FrameTable& frames, const Symbol* function,
                         ElfAddress address, AddressRole role) {
  const bool is_x86 = file.architecture() == Architecture::x86_64;
  const ElfAddress lookup = lookup_address(address, role);

  for (const ElfSection& section : file.sections()) {
    if (section.range.contains(lookup) && is_plt_section(section)) {
      const auto rule_in_plt = is_x86 ? x86_64::rule_in_plt : aarch64::rule_in_plt;
      return rule_in_plt(section.bytes, address - section.range.start);
    }
  }

  if (is_entry_code(file, frames, function, lookup)) {
    return UnwindRule::stop(StackEnd::complete);
  }

  // The cold part of a function runs in the frame that the hot part built.
  const bool has_prologue =
      function != nullptr && function->name.find(".cold") == std::string::npos;
  const ElfAddress start = has_prologue
                               ? function->range.start
                               : ElfAddress{address.value - std::min(address.value, context_size)};

  const Bytes rest = file.bytes_at(start);
  const Bytes code =
      has_prologue ? rest.first(std::min(rest.size(), function->range.size())) : rest;

  const CodePosition position = {code, address - start, has_prologue, role};
  UnwindRule rule = is_x86 ? x86_64::rule_from_code(position) : aarch64::rule_from_code(position);

  if (rule.kind == RuleKind::frame_record && function == nullptr) {
    rule.end = StackEnd::no_unwind_table;
  }
  return rule;
}

}  // namespace hotlens
