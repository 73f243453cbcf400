#include "symbols/function_table.h"

#include <fmt/core.h>

namespace hotlens {

namespace {

// Linkers fold identical functions, so the symbol at an address may be another function's.
bool is_same_function(std::string_view symbol_name, std::string_view declared_name) {
  return symbol_name == declared_name ||
         (!declared_name.empty() && short_name(symbol_name) == short_name(declared_name));
}

}  // namespace

// A JIT's names have no suffixes, and a function of Go may be called `cold`.
SourceName FunctionTable::source_of(const Symbol& symbol) const {
  const bool is_whole =
      code_.kind == CodeKind::anonymous || (is_go_ && symbol.name.ends_with(".cold"));
  return is_whole ? SourceName{symbol.name} : source_name(symbol.name);
}

FunctionId FunctionTable::add(std::string_view linker_name) {
  functions_.push_back({.linker_name = std::string(linker_name), .code = id_});
  return functions_.size() - 1;
}

void FunctionTable::declare(const Symbol& symbol, const DeclaredFunction& holder) {
  // A JIT compiles one function many times.
  if (code_.kind == CodeKind::anonymous || !by_symbol_.try_emplace(&symbol).second) {
    return;
  }

  const SourceName source = source_of(symbol);
  const bool is_declared = is_same_function(source.name, holder.name);
  if (source.is_part && !is_declared && seen_parts_.try_emplace(symbol.name).second) {
    return;
  }

  FunctionId function = functions_.size();
  if (is_declared) {
    function = by_declaration_.try_emplace(holder, function).first->second;
  }
  if (function == functions_.size()) {
    add(source.name);
    functions_.back().inlined_name = is_declared && holder.name != source.name ? holder.name : "";
  }
  by_symbol_[&symbol] = function;

  auto [namesake, is_first] = by_name_.try_emplace(source.name, function);
  if (namesake->second != function) {
    namesake.value().reset();
  }
}

FunctionId FunctionTable::of_symbol(const Symbol& symbol) {
  std::optional<FunctionId>& function = by_symbol_[&symbol];

  if (!function) {
    function = of_name(source_of(symbol).name);
  }
  return *function;
}

FunctionId FunctionTable::of_inlined(const DeclaredFunction& function) {
  const auto [found, is_new] = by_declaration_.try_emplace(function, functions_.size());

  if (is_new) {
    functions_[add(function.name)].is_only_inlined = true;
  }
  return found->second;
}

FunctionId FunctionTable::of_name(std::string_view name) {
  std::optional<FunctionId>& function = by_name_[name];

  if (!function) {
    function = add(name);
  }
  return *function;
}

FunctionId FunctionTable::of_unnamed(uint64_t start) {
  const bool is_unmapped = code_.kind == CodeKind::unmapped;
  const auto [found, is_new] = unnamed_.try_emplace(is_unmapped ? 0 : start, functions_.size());

  if (is_new) {
    const std::string_view module = code_.name();
    functions_[add("")].name =
        is_unmapped ? std::string(module) : fmt::format("{}+{:#x}", module, start);
  }
  return found->second;
}

}  // namespace hotlens
