// Finds the function that holds an address.
#pragma once

#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "core/addresses.h"

namespace hotlens {

// A function's name, start and size. They come from one symbol record and are never taken apart.
struct Symbol {
  std::string_view name;  // As the linker knows it, so possibly mangled.
  ElfRange range;

  friend bool operator==(const Symbol& left, const Symbol& right) = default;
};

class SymbolTable {
 public:
  SymbolTable() = default;
  SymbolTable(SymbolTable&&) = default;
  SymbolTable& operator=(SymbolTable&&) = default;

  // The name must outlive the table, or come from keep(). Where symbols overlap, an address
  // belongs to the one with the highest rank, then to the innermost, then to the plainest name.
  void add(Symbol symbol, uint32_t rank = 0);

  void reserve(size_t more_symbols) { entries_.reserve(entries_.size() + more_symbols); }

  // Gives text the lifetime of the table.
  std::string_view keep(std::string text);

  // Call once, after the last add() and before the first find().
  void finish();

  // The symbol that is returned always contains the address.
  const Symbol* find(ElfAddress address) const;

  // All symbols in address order, aliases included.
  size_t size() const { return entries_.size(); }
  const Symbol& operator[](size_t index) const { return entries_[index].symbol; }

 private:
  struct Entry {
    Symbol symbol;
    uint32_t rank;
  };

  // From `start` to the start of the next span, one entry (or none) wins.
  struct Span {
    ElfAddress start;
    uint32_t entry;
  };

  static constexpr uint32_t no_entry = UINT32_MAX;

  bool loses_to(uint32_t left, uint32_t right) const;

  std::vector<Entry> entries_;
  std::vector<Span> spans_;
  std::list<std::string> kept_text_;
};

}  // namespace hotlens
