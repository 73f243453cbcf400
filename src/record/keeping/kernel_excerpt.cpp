#include "record/keeping/kernel_excerpt.h"

#include <fmt/core.h>

#include <map>

namespace hotlens::record {
namespace {

// By runtime address.
using Functions = std::map<uint64_t, const Symbol*>;

// The list has no sizes, so an entry that is not code marks where each function ends.
void add_lines(const Code& code, const Functions& functions, std::string& text) {
  const bool is_module = code.kind == CodeKind::kernel_module;
  const std::string suffix = is_module ? "\t[" + kernel_module_name(code.path) + "]" : "";
  const auto add_line = [&](uint64_t address, char type, std::string_view name) {
    text += fmt::format("{:016x} {} {}{}\n", address, type, name, suffix);
  };

  if (is_module) {
    add_line(code.mapped_range.start.value, 'd', "start");
  } else if (code.anchor_address.value != 0) {
    add_line(code.anchor_address.value, 'd', code.anchor_symbol);
  }

  for (const auto& [address, symbol] : functions) {
    add_line(address, 't', symbol->name);
    add_line(address + symbol->range.size(), 'd', "end");
  }
}

}  // namespace

std::string kernel_excerpt(std::span<const Location> locations, const Modules& modules) {
  std::map<CodeId, Functions> sampled;

  for (const Location& location : locations) {
    const Module& module = *modules[location.code];
    const Code& code = module.code();
    if (code.kind != CodeKind::kernel && code.kind != CodeKind::kernel_module) {
      continue;
    }

    const auto address = module.address_of(location.lookup());
    if (const Symbol* symbol = address ? module.symbols().find(*address) : nullptr) {
      const uint64_t running = code.mapped_range.start.value + location.lookup().value;
      sampled[location.code][running - (*address - symbol->range.start)] = symbol;
    }
  }

  std::string text;
  for (const auto& [code, functions] : sampled) {
    add_lines(modules[code]->code(), functions, text);
  }
  return text;
}

}  // namespace hotlens::record
