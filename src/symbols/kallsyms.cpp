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
constexpr size_t longest_name = 1024;  // Twice the kernel's KSYM_NAME_LEN.

bool marks_an_end(std::string_view name) {
  return name == "_etext" || name == "_einittext";
}

// Absolute symbols are not addresses. The padding before each function is never run, and its
// symbols make up half of the list.
bool is_wanted(char type, std::string_view name) {
  return type != 'A' && type != 'a' && !name.empty() && name.size() <= longest_name &&
         !name.starts_with("__pfx_");
}

}  // namespace

Kallsyms::Kallsyms(const File& file) {
  kernel_.reserve(usual_symbol_count);
  names_.reserve(usual_names_size);

  std::string pending;
  for (std::string chunk; !(chunk = file.read_up_to(chunk_size)).empty();) {
    pending += chunk;
    const size_t whole_lines = pending.rfind('\n') + 1;
    add_lines(std::string_view(pending).substr(0, whole_lines));
    pending.erase(0,
                  whole_lines != 0 || pending.size() < chunk_size ? whole_lines : pending.size());
  }

  add_lines(pending);
  sort();
}

Kallsyms::Kallsyms(std::string_view text) {
  add_lines(text);
  sort();
}

// Each line is `ADDRESS TYPE NAME`, then a tab and `[MODULE]` if it belongs to one.
void Kallsyms::add_lines(std::string_view text) {
  while (!text.empty()) {
    std::string_view line = take_until(text, '\n');
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);

    const std::string_view digits = take_until(line, ' ');
    const std::string_view type = take_until(line, ' ');
    const std::string_view name = take_until(line, '\t');
    if (type.size() != 1 || !is_wanted(type.front(), name) || names_.size() > UINT32_MAX) {
      continue;
    }

    const uint64_t address = parse_integer<uint64_t>(digits, 16).value_or(0);
    if (address != 0) {
      const bool is_code = type == "t" || type == "T" || type == "w" || type == "W";
      std::vector<Entry>& entries = line.empty() ? kernel_ : modules_[std::string(line)];
      entries.push_back({address, static_cast<uint32_t>(names_.size()),
                         static_cast<uint16_t>(name.size()), is_code});
      names_ += name;
    }
  }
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
    if (entry.is_code && !marks_an_end(name_of(entry)) && entry.address < limit) {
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
