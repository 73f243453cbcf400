#include "symbols/kernel_cache.h"

#include "symbols/derived_cache.h"

namespace hotlens {
namespace {

// The name follows.
struct StoredSymbol {
  int64_t distance = 0;
  uint32_t size = 0;
  uint32_t name_size = 0;
};

// The anchor goes into the name of a file, so it must be one of those that perf chooses from.
bool can_be_cached(const Code& kernel) {
  return kernel.anchor_address.value != 0 &&
         (kernel.anchor_symbol == "_text" || kernel.anchor_symbol == "_stext");
}

// The number goes up with any change to what is stored.
std::string entry_name(const Code& kernel) {
  return "symbols-1" + kernel.anchor_symbol;
}

}  // namespace

std::optional<SymbolTable> find_cached_symbols(const Code& kernel, Attempts& attempts) {
  const auto found =
      can_be_cached(kernel) ? find_derived(kernel.build_id, entry_name(kernel)) : std::nullopt;
  if (!found) {
    return std::nullopt;
  }

  SymbolTable table;
  table.reserve(found->bytes.size() / sizeof(StoredSymbol));

  ByteCursor cursor(as_bytes(table.keep(std::string(as_text(found->bytes)))));
  while (!cursor.at_end()) {
    const auto stored = cursor.read<StoredSymbol>();
    const ElfAddress start = {kernel.anchor_address.value + stored.distance};
    table.add({as_text(cursor.take(stored.name_size)), {start, start + stored.size}});
  }

  table.finish();
  attempts.push_back({found->path, "used"});
  return table;
}

void cache_symbols(const Code& kernel, const SymbolTable& symbols) {
  if (!can_be_cached(kernel) || symbols.size() == 0) {
    return;
  }

  std::string content;
  for (size_t index = 0; index < symbols.size(); ++index) {
    const auto& [name, range] = symbols[index];
    const StoredSymbol stored = {
        static_cast<int64_t>(range.start.value - kernel.anchor_address.value),
        static_cast<uint32_t>(std::min<uint64_t>(range.size(), UINT32_MAX)),
        static_cast<uint32_t>(name.size())};

    content.append(as_text(bytes_of(stored))).append(name);
  }
  keep_derived(kernel.build_id, entry_name(kernel), as_bytes(content));
}

}  // namespace hotlens
