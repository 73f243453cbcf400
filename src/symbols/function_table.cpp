#include "symbols/function_table.h"

#include <fmt/core.h>

#include "symbols/short_name.h"

namespace hotlens {

FunctionId FunctionTable::add(std::string_view linker_name) {
  functions_.push_back({.linker_name = std::string(linker_name), .code = id_});
  return functions_.size() - 1;
}

void FunctionTable::declare(const Symbol& symbol) {
  // A JIT compiles one function many times.
  if (code_.kind == CodeKind::anonymous || by_symbol_.contains(&symbol)) {
    return;
  }

  const SourceName source = source_name(symbol.name);
  if (source.is_part) {
    return;
  }

  const FunctionId function = add(source.name);
  by_symbol_.emplace(&symbol, function);

  auto [namesakes, is_first] = by_name_.try_emplace(source.name, Namesakes{function});
  namesakes.value().is_ambiguous = !is_first;
}

FunctionId FunctionTable::of_symbol(const Symbol& symbol) {
  const auto known = by_symbol_.find(&symbol);
  if (known != by_symbol_.end()) {
    return known->second;
  }

  const bool is_jit = code_.kind == CodeKind::anonymous;
  const FunctionId function = of_name(is_jit ? symbol.name : source_name(symbol.name).name, false);
  by_symbol_.emplace(&symbol, function);
  return function;
}

FunctionId FunctionTable::of_inlined(std::string_view name) {
  return of_name(name, true);
}

FunctionId FunctionTable::of_name(std::string_view name, bool is_inlined) {
  auto [found, is_new] = by_name_.try_emplace(name);
  Namesakes& namesakes = found.value();

  if (is_new || namesakes.is_ambiguous) {
    namesakes = {add(name)};
    functions_.back().is_only_inlined = true;
  }

  functions_[namesakes.shared].is_only_inlined &= is_inlined;
  return namesakes.shared;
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
