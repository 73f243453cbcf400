#include "agent/output/kernel_symbols.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "agent/system/handles.h"

namespace hotlens::agent {
namespace {

// The list has no sizes. An address further from a symbol is in code that was loaded since.
constexpr uint64_t largest_function = 128 << 10;

}  // namespace

void KernelSymbols::add(const KernelSymbolLine& symbol) {
  if (symbol.is_function) {
    entries_.push_back({symbol.address, static_cast<uint32_t>(names_.size())});
    names_.append(symbol.name).push_back('\0');
  } else {
    entries_.push_back({symbol.address, 0});
  }
}

KernelSymbols KernelSymbols::read(const std::string& path) {
  const Descriptor file = Descriptor::open_to_read(path);
  KernelSymbols symbols;
  KallsymsParser parser([&](const KernelSymbolLine& symbol) { symbols.add(symbol); });
  std::array<char, 8192> block;

  // Only the pages that are used take memory, and nothing is copied as they grow.
  symbols.entries_.reserve(256 << 10);
  symbols.names_.reserve(8 << 20);

  for (ssize_t size = 0; (size = ::read(file.number(), block.data(), block.size())) > 0;) {
    parser.add({block.data(), static_cast<size_t>(size)});
  }

  if (!std::ranges::is_sorted(symbols.entries_, {}, &Entry::start)) {
    std::ranges::stable_sort(symbols.entries_, {}, &Entry::start);
  }
  return symbols;
}

std::string_view KernelSymbols::find(uint64_t address) const {
  const auto after = std::ranges::upper_bound(entries_, address, {}, &Entry::start);
  if (after == entries_.begin() || address - std::prev(after)->start > largest_function) {
    return {};
  }
  return &names_[std::prev(after)->name];
}

}  // namespace hotlens::agent
