#include "agent/output/kernel_symbols.h"

#include <unistd.h>

#include <algorithm>
#include <array>

namespace hotlens::agent {
namespace {

// The list has no sizes. An address further from a symbol is in code that was loaded since.
constexpr uint64_t largest_function = 128 << 10;

constexpr auto start_of = [](const auto& entry) -> uint64_t { return entry.start; };

}  // namespace

KernelSymbols::KernelSymbols(const std::string& path)
    : file_(Descriptor::open_to_read(path)),
      parser_([this](const KernelSymbolLine& symbol) { add(symbol); }) {
  // Only the pages that are used take memory, and nothing is copied as they grow.
  entries_.reserve(256 << 10);
  names_.reserve(8 << 20);
}

void KernelSymbols::add(const KernelSymbolLine& symbol) {
  has_met_modules_ |= !symbol.module.empty();

  if (symbol.is_function) {
    entries_.push_back({symbol.address, static_cast<uint32_t>(names_.size())});
    names_.append(symbol.name).push_back('\0');
  } else {
    entries_.push_back({symbol.address, 0});
  }
}

bool KernelSymbols::has_passed(uint64_t address) const {
  return !has_met_modules_ && !entries_.empty() && entries_.front().start <= address &&
         address < entries_.back().start;
}

void KernelSymbols::read_block() {
  std::array<char, 8192> block;
  const ssize_t size = read(file_.number(), block.data(), block.size());
  if (size > 0) {
    return parser_.add({block.data(), static_cast<size_t>(size)});
  }

  file_ = Descriptor();
  if (!std::ranges::is_sorted(entries_, {}, start_of)) {
    std::ranges::stable_sort(entries_, {}, start_of);
  }
}

std::string_view KernelSymbols::find(uint64_t address) {
  while (file_ && !has_passed(address)) {
    read_block();
  }

  const auto after = std::ranges::upper_bound(entries_, address, {}, start_of);
  if (after == entries_.begin() || address - std::prev(after)->start > largest_function) {
    return {};
  }
  return &names_[std::prev(after)->name];
}

}  // namespace hotlens::agent
