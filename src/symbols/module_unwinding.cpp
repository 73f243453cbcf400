#include "symbols/module_unwinding.h"

#include <algorithm>
#include <array>

#include "core/unwind/fallback_rule.h"
#include "core/unwind/frame_program.h"
#include "symbols/frame_tracing.h"
#include "symbols/go/unwinding.h"

namespace hotlens {
namespace {

constexpr std::array<std::string_view, 10> thread_start_names = {
    "__libc_start_main",   "__libc_start_call_main", "libc_start_main_stage2",
    "start_thread",        "__start_context",        "runtime.goexit",
    "runtime.goexit.abi0", "runtime.mstart.abi0",    "runtime.rt0_go.abi0",
    "runtime.mstart0",
};

std::optional<go::Function> go_function_at(const Module& module, ElfAddress address) {
  return module.go_program() != nullptr ? module.go_program()->find(address) : std::nullopt;
}

std::optional<FrameRow> row_at(const Module& module, ElfAddress address) {
  const auto found = module.find_frame_entry(address);
  return found ? compute_row(*found->section, found->entry, address) : std::nullopt;
}

// A function that has a frame has built it by the time that it makes a call.
bool is_worth_tracing(const UnwindRule& guess, AddressRole role) {
  return guess == UnwindRule::stop(StackEnd::no_unwind_table) ||
         (guess == UnwindRule::frame_record() && role == AddressRole::instruction);
}

std::optional<UnwindRule> traced_rule(const ElfView& binary, const Symbol* function,
                                      ElfAddress address) {
  // The cold part of a function is entered with the frame already built.
  if (binary.architecture() != Architecture::x86_64 || !binary.is_64_bit() || function == nullptr ||
      function->name.find(".cold") != std::string_view::npos) {
    return std::nullopt;
  }

  const ElfRange range = function->range;
  return trace_frame(slice(binary.bytes_at(range.start), 0, range.size()), address - range.start);
}

FunctionRole role_of(const go::Function& function) {
  if (go::is_root(function)) {
    return FunctionRole::thread_start;
  }
  return go::leaves_stack(function) ? FunctionRole::stack_switch : FunctionRole::ordinary;
}

}  // namespace

UnwindRule find_unwind_rule(const Module& module, const Location& location) {
  if (module.code().kind == CodeKind::anonymous) {
    return UnwindRule::frame_record();
  }

  const ElfFile* binary = module.binary();
  if (binary == nullptr) {
    return UnwindRule::stop(StackEnd::binary_missing);
  }

  const RegisterRoles* roles = register_roles(binary->view().architecture());
  if (roles == nullptr) {
    return UnwindRule::stop(StackEnd::unsupported_architecture);
  }

  const auto lookup = module.address_of(location.lookup());
  if (!lookup) {
    return UnwindRule::stop(StackEnd::outside_code);
  }

  const ElfAddress address = *lookup + (location.offset - location.lookup());
  if (const auto function = go_function_at(module, *lookup)) {
    return go::find_unwind_rule(binary->view(), *module.go_program(), *function, address);
  }

  if (const auto found = module.find_frame_entry(*lookup)) {
    const auto row = compute_row(*found->section, found->entry, *lookup);
    return row ? compile_rule(*row, *roles) : UnwindRule::stop(StackEnd::bad_unwind_table);
  }

  const Symbol* function = module.symbols().find(*lookup);
  const UnwindRule guess =
      fallback_rule(binary->view(), module.eh_frame(), function, address, location.role);
  return is_worth_tracing(guess, location.role)
             ? traced_rule(binary->view(), function, *lookup).value_or(guess)
             : guess;
}

std::optional<FrameRow> find_frame_row(const Module& module, const Location& location) {
  const auto address = module.address_of(location.lookup());
  return address && !go_function_at(module, *address) ? row_at(module, *address) : std::nullopt;
}

FunctionRole find_function_role(const Module& module, const Location& location) {
  const auto address =
      module.code().kind == CodeKind::file ? module.address_of(location.lookup()) : std::nullopt;
  if (const auto function = address ? go_function_at(module, *address) : std::nullopt) {
    return role_of(*function);
  }

  const Symbol* symbol = address ? module.symbols().find(*address) : nullptr;
  if (symbol == nullptr) {
    return FunctionRole::ordinary;
  }

  if (std::ranges::find(thread_start_names, symbol->name) != thread_start_names.end()) {
    return FunctionRole::thread_start;
  }
  return symbol->name == "main" ? FunctionRole::main : FunctionRole::ordinary;
}

}  // namespace hotlens
