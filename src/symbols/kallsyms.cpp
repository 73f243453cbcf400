#include "symbols/kallsyms.h"

#include <algorithm>

#include "support/text.h"

namespace hotlens {
namespace {

// A module's first function lies within this distance of its start.
constexpr uint64_t largest_module_padding = 4096;

// Enough for a distribution's kernel. Memory that is reserved but not touched costs nothing.
constexpr size_t usual_symbol_count = 1 << 18;
constexpr size_t usual_names_size = 8 << 20;

constexpr size_t chunk_size = 64 << 10;

}  // namespace

Kallsyms::Kallsyms(const File& file) {
  kernel_.reserve(usual_symbol_count);
  names_.reserve(usual_names_size);

  KallsymsParser parser([this](const KernelSymbolLine& symbol) { add(symbol); });
  for (std::string chunk; !(chunk = file.read_up_to(chunk_size)).empty();) {
    parser.add(chunk);
  }

  parser.finish();
  sort();
}

Kallsyms::Kallsyms(std::string_view text) {
  KallsymsParser parser([this](const KernelSymbolLine& symbol) { add(symbol); });
  parser.add(text);
  parser.finish();
  sort();
}

void Kallsyms::add(const KernelSymbolLine& symbol) {
  if (names_.size() > UINT32_MAX) {
    return;
  }

  std::vector<Entry>& entries =
      symbol.module.empty() ? kernel_ : modules_[std::string(symbol.module)];
  entries.push_back({symbol.address, static_cast<uint32_t>(names_.size()),
                     static_cast<uint16_t>(symbol.name.size()), symbol.is_function});
  names_ += symbol.name;
}

void Kallsyms::sort() {
  if (!std::ranges::is_sorted(kernel_, {}, &Entry::address)) {
    std::ranges::stable_sort(kernel_, {}, &Entry::address);
  }
  for (auto& [name, entries] : modules_) {
    std::ranges::stable_sort(entries, {}, &Entry::address);
  }
}

std::string_view Kallsyms::name_of(const Entry& entry) const {
  return std::string_view(names_).substr(entry.name_start, entry.name_size);
}

// The list has no sizes: a symbol ends where the next one starts, and the last one at `end`.
SymbolTable Kallsyms::make_table(std::span<const Entry> entries, uint64_t shift,
                                 uint64_t end) const {
  SymbolTable table;
  table.reserve(entries.size());
  size_t next = 0;

  for (const Entry& entry : entries) {
    while (next < entries.size() && entries[next].address <= entry.address) {
      ++next;
    }

    const uint64_t limit = next < entries.size() ? entries[next].address : end;
    if (entry.is_function && entry.address < limit) {
      table.add({name_of(entry), {{entry.address + shift}, {limit + shift}}});
    }
  }

  table.finish();
  return table;
}

SymbolTable Kallsyms::kernel_symbols(const Code& kernel) const {
  if (kernel.anchor_address.value == 0) {
    return make_table(kernel_, 0, 0);
  }

  const auto anchor = std::ranges::find(kernel_, kernel.anchor_symbol,
                                        [this](const Entry& entry) { return name_of(entry); });
  return anchor != kernel_.end()
             ? make_table(kernel_, kernel.anchor_address.value - anchor->address, 0)
             : SymbolTable();
}

SymbolTable Kallsyms::module_symbols(const Code& module) const {
  const auto listed = modules_.find("[" + kernel_module_name(module.path) + "]");
  if (listed == modules_.end()) {
    return {};
  }

  const RuntimeRange range = module.mapped_range;
  const auto first =
      std::ranges::lower_bound(listed->second, range.start.value, {}, &Entry::address);
  const auto last = std::ranges::lower_bound(listed->second, range.end.value, {}, &Entry::address);

  if (first == last || first->address - range.start.value >= largest_module_padding) {
    return {};
  }
  return make_table({first, last}, -range.start.value, range.end.value);
}

std::string kernel_module_name(std::string_view path) {
  std::string_view name = file_name_of(path);
  name.remove_prefix(name.starts_with('[') ? 1 : 0);

  std::string result(name.substr(0, std::min(name.find(".ko"), name.find(']'))));
  std::ranges::replace(result, '-', '_');
  return result;
}

}  // namespace hotlens
