#include "symbols/kallsyms.h"

#include <algorithm>
#include <span>

#include "support/file.h"
#include "support/text.h"

namespace hotlens {
namespace {

// A module's first function lies within this distance of its start.
constexpr uint64_t largest_module_padding = 4096;

bool marks_an_end(std::string_view name) {
  return name == "_etext" || name == "_einittext";
}

// The list has no sizes: a symbol ends where the next one starts, and the last one at `end`.
template <typename Entry>
SymbolTable make_table(std::span<const Entry> entries, uint64_t shift, uint64_t end) {
  SymbolTable table;
  size_t next = 0;

  for (const Entry& entry : entries) {
    while (next < entries.size() && entries[next].address <= entry.address) {
      ++next;
    }

    const uint64_t limit = next < entries.size() ? entries[next].address : end;
    if (entry.is_code && !marks_an_end(entry.name) && entry.address < limit) {
      table.add({entry.name, {{entry.address + shift}, {limit + shift}}});
    }
  }

  table.finish();
  return table;
}

}  // namespace

Kallsyms::Kallsyms(std::string text) : text_(std::move(text)) {
  entries_.reserve(std::ranges::count(text_, '\n'));

  // Each line is `ADDRESS TYPE NAME`, then a tab and `[MODULE]` if it belongs to one.
  for (std::string_view rest = text_; !rest.empty();) {
    std::string_view line = take_until(rest, '\n');
    const auto address = parse_integer<uint64_t>(take_until(line, ' '), 16);
    const std::string_view type = take_until(line, ' ');
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    const std::string_view name = take_until(line, '\t');

    if (address.value_or(0) != 0 && type.size() == 1 && !name.empty() && type != "A" &&
        type != "a") {
      entries_.push_back(
          {*address, name, line, type == "t" || type == "T" || type == "w" || type == "W"});
    }
  }

  const auto comes_first = [](const Entry& left, const Entry& right) {
    return left.module != right.module ? left.module < right.module : left.address < right.address;
  };
  const auto unsorted = std::ranges::is_sorted_until(entries_, comes_first);
  std::sort(unsorted, entries_.end(), comes_first);
  std::inplace_merge(entries_.begin(), unsorted, entries_.end(), comes_first);
}

SymbolTable Kallsyms::kernel_symbols(const Code& kernel) const {
  const auto end = std::ranges::upper_bound(entries_, std::string_view(), {}, &Entry::module);
  const std::span<const Entry> entries(entries_.begin(), end);

  uint64_t shift = 0;
  if (kernel.anchor_address.value != 0) {
    const auto anchor = std::ranges::find(entries, kernel.anchor_symbol, &Entry::name);
    if (anchor == entries.end()) {
      return {};
    }
    shift = kernel.anchor_address.value - anchor->address;
  }
  return make_table(entries, shift, 0);
}

SymbolTable Kallsyms::module_symbols(const Code& module) const {
  const std::string name = "[" + kernel_module_name(module.path) + "]";
  const RuntimeRange range = module.mapped_range;

  std::vector<Entry> entries;
  for (auto entry = std::ranges::lower_bound(entries_, name, {}, &Entry::module);
       entry != entries_.end() && entry->module == name; ++entry) {
    if (range.contains({entry->address})) {
      entries.push_back(*entry);
    }
  }

  if (entries.empty() || entries.front().address - range.start.value >= largest_module_padding) {
    return {};
  }
  return make_table<Entry>(entries, -range.start.value, range.end.value);
}

std::string kernel_module_name(std::string_view path) {
  std::string_view name = file_name_of(path);
  name.remove_prefix(name.starts_with('[') ? 1 : 0);

  std::string result(name.substr(0, std::min(name.find(".ko"), name.find(']'))));
  std::ranges::replace(result, '-', '_');
  return result;
}

}  // namespace hotlens
