#include "agent/output/kernel_symbols.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "agent/system/handles.h"

namespace hotlens::agent {
namespace {

// The list has no sizes. An address further from a symbol is in code that was loaded since.
constexpr uint64_t largest_function = 128 << 10;

}  // namespace

// A line is `ADDRESS TYPE NAME`, perhaps with a tab and a module. Hidden addresses read as zero.
void KernelSymbols::add_line(std::string_view line) {
  uint64_t start = 0;
  const char* rest = std::from_chars(line.begin(), line.end(), start, 16).ptr;
  line.remove_prefix(rest - line.data());
  if (start == 0 || line.size() < 4) {
    return;
  }

  const std::string_view name = line.substr(3, line.find('\t') - 3);
  const bool is_code = std::string_view("tTwW").find(line[1]) != std::string_view::npos;

  // `__pfx_` marks the padding before a function.
  if (name.starts_with("__pfx_")) {
    return;
  }
  if (!is_code || name == "_etext") {
    entries_.push_back({start, 0});
    return;
  }

  entries_.push_back({start, static_cast<uint32_t>(names_.size())});
  names_.append(name).push_back('\0');
}

KernelSymbols KernelSymbols::read(const std::string& path) {
  const Descriptor file = Descriptor::open_to_read(path);
  KernelSymbols symbols;
  std::array<char, 8192> block;
  std::string text;

  // Only the pages that are used take memory, and nothing is copied as they grow.
  symbols.entries_.reserve(256 << 10);
  symbols.names_.reserve(8 << 20);

  for (ssize_t size = 0; (size = ::read(file.number(), block.data(), block.size())) > 0;) {
    text.append(block.data(), size);

    size_t start = 0;
    for (size_t end = 0; (end = text.find('\n', start)) != std::string::npos; start = end + 1) {
      symbols.add_line(std::string_view(text).substr(start, end - start));
    }
    text.erase(0, start);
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
