#include "core/elf/elf_symbols.h"

#include <elf.h>

#include <algorithm>

#include "core/elf/plt.h"

namespace hotlens {
namespace {

// A label never takes an address from the function that holds it.
enum Rank : uint32_t { label_rank, sizeless_function_rank, sized_rank };

// A symbol whose range provisionally runs to the end of its section.
struct SizelessSymbol {
  Symbol symbol;
  Rank rank;
};

bool is_function(const ElfSymbol& symbol) {
  return symbol.type == STT_FUNC || symbol.type == STT_GNU_IFUNC;
}

bool names_code(const ElfView& file, const ElfSymbol& symbol) {
  if (symbol.name.empty() ||
      symbol.section >= std::min<size_t>(file.sections().size(), SHN_LORESERVE)) {
    return false;
  }

  // Every section of a kernel module starts at zero. The loader puts .text first.
  const ElfSection& section = file.sections()[symbol.section];
  if (!section.is_code() || (file.type() == ET_REL && section.name != ".text")) {
    return false;
  }

  // ARM marks the instruction set with symbols such as `$x`.
  const bool is_marker = symbol.name.starts_with('$') || symbol.name.starts_with(".L");
  return is_function(symbol) || (symbol.type == STT_NOTYPE && !is_marker);
}

void read_section(const ElfView& file, const ElfSection& section, SymbolTable& table,
                  std::vector<SizelessSymbol>& sizeless) {
  const uint64_t thumb_bit = file.machine() == EM_ARM ? 1 : 0;

  table.reserve(file.symbol_count(section));
  for (uint64_t index = 1; index < file.symbol_count(section); ++index) {
    const ElfSymbol symbol = file.symbol(section, index);
    if (!names_code(file, symbol)) {
      continue;
    }

    const std::string_view name = symbol.name.substr(0, symbol.name.find("@GLIBC"));
    const ElfAddress start{symbol.value & ~thumb_bit};
    if (symbol.size != 0) {
      table.add({name, {start, start + symbol.size}}, sized_rank);
    } else {
      const ElfAddress section_end = file.sections()[symbol.section].range.end;
      const Rank rank = is_function(symbol) ? sizeless_function_rank : label_rank;
      sizeless.push_back({{name, {start, section_end}}, rank});
    }
  }
}

// Each ends at the next symbol, and does not leave its entry in the unwind table.
void add_sizeless(std::vector<SizelessSymbol> sizeless, const FrameTable& frames,
                  SymbolTable& table) {
  const auto start_of = [](const SizelessSymbol& entry) { return entry.symbol.range.start; };
  std::ranges::stable_sort(sizeless, {}, start_of);

  // A sized symbol limits the sizeless one before it, and hides those inside it.
  for (size_t index = 0; index < table.size() && !sizeless.empty(); ++index) {
    const ElfRange sized = table[index].range;
    auto entry = std::ranges::lower_bound(sizeless, sized.start, {}, start_of);

    if (entry != sizeless.begin()) {
      ElfAddress& end = std::prev(entry)->symbol.range.end;
      end = std::min(end, sized.start);
    }
    if (entry != sizeless.end() && start_of(*entry) < sized.end) {
      entry = std::prev(std::ranges::lower_bound(sizeless, sized.end, {}, start_of));
      entry->symbol.range.end = std::min(entry->symbol.range.end, sized.end);
    }
  }

  // Going downwards, the limit of each applies to all before it.
  ElfAddress limit{UINT64_MAX};
  for (auto entry = sizeless.rbegin(); entry != sizeless.rend(); ++entry) {
    ElfRange& range = entry->symbol.range;
    if (entry != sizeless.rbegin() && start_of(*std::prev(entry)) != range.start) {
      limit = start_of(*std::prev(entry));
    }

    range.end = std::min({range.end, limit, frames.next_boundary(range.start)});
    limit = std::max(range.start, range.end);
    table.add(entry->symbol, entry->rank);
  }
}

}  // namespace

SymbolTable read_elf_symbols(std::span<const ElfView* const> files, const FrameTable& frames,
                             std::span<const Symbol> others) {
  SymbolTable table;
  for (const Symbol& symbol : others) {
    table.add(symbol, sized_rank);
  }

  std::vector<SizelessSymbol> sizeless;

  // A binary's .dynsym repeats a part of its .symtab.
  for (const ElfView* file : files) {
    const bool has_symtab = !file->section_bytes(".symtab").empty();

    for (const ElfSection& section : file->sections()) {
      if (section.type == (has_symtab ? SHT_SYMTAB : SHT_DYNSYM)) {
        read_section(*file, section, table, sizeless);
      }
    }
    for (PltEntry& entry : read_plt_entries(*file)) {
      table.add({table.keep(std::move(entry.name)), entry.range}, sized_rank + 1);
    }
  }

  add_sizeless(std::move(sizeless), frames, table);
  table.finish();
  return table;
}

std::optional<ElfAddress> find_symbol_address(const ElfView& file, std::string_view name) {
  const ElfSection* table = file.find_section(".symtab");

  for (uint64_t index = 1; table != nullptr && index < file.symbol_count(*table); ++index) {
    const ElfSymbol symbol = file.symbol(*table, index);
    if (symbol.name == name) {
      return ElfAddress{symbol.value};
    }
  }
  return std::nullopt;
}

}  // namespace hotlens
