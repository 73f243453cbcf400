// Spares later commands the time that the kernel takes to print its symbols.
#pragma once

#include <optional>

#include "core/symbol_table.h"
#include "model/code.h"
#include "symbols/search_context.h"

namespace hotlens {

// Both tables have the addresses at which `kernel` was recorded. What is stored are distances from
// its anchor, which hold for every boot and do not give away where the kernel is.
std::optional<SymbolTable> find_cached_symbols(const Code& kernel, Attempts& attempts);
void cache_symbols(const Code& kernel, const SymbolTable& symbols);

}  // namespace hotlens
