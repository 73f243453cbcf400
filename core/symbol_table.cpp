#include "core/symbol_table.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <queue>
#include <tuple>

namespace hotlens {
namespace {

// Of `malloc`, `__libc_malloc` and `__GI___libc_malloc`, people know the first.
auto obscurity(std::string_view name) {
  return std::tuple(name.find_first_not_of('_'), name.size(), name);
}

// A stable radix sort, several times as fast as one that compares.
template <typename Item, typename NumberOf>
void sort_by_number(std::vector<Item>& items, NumberOf number_of) {
  constexpr unsigned digit_bits = 12;
  constexpr uint64_t digit_mask = (1 << digit_bits) - 1;

  uint64_t varying_bits = 0;
  for (const Item& item : items) {
    varying_bits |= number_of(item) ^ number_of(items.front());
  }

  std::vector<Item> sorted(items.size());
  for (unsigned shift = 0; shift < std::bit_width(varying_bits); shift += digit_bits) {
    std::vector<size_t> places(digit_mask + 1);
    for (const Item& item : items) {
      ++places[number_of(item) >> shift & digit_mask];
    }

    std::exclusive_scan(places.begin(), places.end(), places.begin(), size_t{0});
    for (const Item& item : items) {
      sorted[places[number_of(item) >> shift & digit_mask]++] = item;
    }
    items.swap(sorted);
  }
}

}  // namespace

void SymbolTable::add(Symbol symbol, uint32_t rank) {
  if (symbol.range.start < symbol.range.end) {
    entries_.push_back({symbol, rank});
  }
}

std::string_view SymbolTable::keep(std::string text) {
  return kept_text_.emplace_back(std::move(text));
}

bool SymbolTable::loses_to(uint32_t left, uint32_t right) const {
  const Entry& one = entries_[left];
  const Entry& other = entries_[right];

  if (one.rank != other.rank) {
    return one.rank < other.rank;
  }
  if (one.symbol.range.start != other.symbol.range.start) {
    return one.symbol.range.start < other.symbol.range.start;
  }
  if (one.symbol.range.end != other.symbol.range.end) {
    return one.symbol.range.end > other.symbol.range.end;
  }
  return obscurity(one.symbol.name) > obscurity(other.symbol.name);
}

void SymbolTable::finish() {
  const auto start_of = [](const Entry& entry) { return entry.symbol.range.start.value; };
  if (!std::ranges::is_sorted(entries_, {}, start_of)) {
    sort_by_number(entries_, start_of);
  }

  // Sweep upwards, with the best of the symbols that have begun on top of a heap.
  const auto order = [this](uint32_t left, uint32_t right) { return loses_to(left, right); };
  std::priority_queue<uint32_t, std::vector<uint32_t>, decltype(order)> begun(order);
  const auto end_of_best = [&] { return entries_[begun.top()].symbol.range.end.value; };

  spans_.reserve(2 * entries_.size());
  for (uint32_t next = 0; next < entries_.size() || !begun.empty();) {
    const uint64_t next_start = next < entries_.size() ? start_of(entries_[next]) : UINT64_MAX;
    const uint64_t position = begun.empty() ? next_start : std::min(next_start, end_of_best());

    while (!begun.empty() && end_of_best() <= position) {
      begun.pop();
    }
    while (next < entries_.size() && start_of(entries_[next]) == position) {
      begun.push(next++);
    }
    spans_.push_back({{position}, begun.empty() ? no_entry : begun.top()});
  }
}

const Symbol* SymbolTable::find(ElfAddress address) const {
  const auto after = std::ranges::upper_bound(spans_, address, {}, &Span::start);
  if (after == spans_.begin()) {
    return nullptr;
  }

  const uint32_t entry = std::prev(after)->entry;
  return entry == no_entry ? nullptr : &entries_[entry].symbol;
}

}  // namespace hotlens
