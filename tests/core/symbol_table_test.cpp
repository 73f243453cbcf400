#include "core/symbol_table.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <tuple>
#include <vector>

namespace hotlens {
namespace {

std::string_view name_at(const SymbolTable& table, uint64_t address) {
  const Symbol* symbol = table.find({address});
  return symbol != nullptr ? symbol->name : "none";
}

TEST(SymbolTable, AGapBelongsToNobodyAndANestedSymbolEndsInItsParent) {
  SymbolTable table;
  table.add({"outer", {{10}, {40}}});
  table.add({"inner", {{20}, {30}}});
  table.add({"next", {{50}, {60}}});
  table.finish();

  EXPECT_EQ(name_at(table, 9), "none");
  EXPECT_EQ(name_at(table, 29), "inner");
  EXPECT_EQ(name_at(table, 30), "outer");
  EXPECT_EQ(name_at(table, 40), "none");
  EXPECT_EQ(name_at(table, 60), "none");
}

TEST(SymbolTable, OfAliasesThePlainestNameWins) {
  SymbolTable table;
  for (const char* name : {"__GI___libc_malloc", "malloc", "__libc_malloc"}) {
    table.add({name, {{10}, {20}}});
  }
  table.finish();

  EXPECT_EQ(name_at(table, 10), "malloc");
}

TEST(SymbolTable, AgreesWithALinearSearch) {
  using Entry = std::tuple<uint8_t, uint8_t, bool>;  // Start, size and rank.

  EXPECT_TRUE(rc::check([](const std::vector<Entry>& entries, uint8_t address) {
    SymbolTable table;
    std::vector<std::tuple<bool, int, int>> holders;

    for (const auto& [start, size, rank] : entries) {
      const ElfRange range = {{start}, ElfAddress{start} + size};
      table.add({"f", range}, rank);
      if (range.contains({address})) {
        holders.emplace_back(rank, start, -size);
      }
    }
    table.finish();

    const Symbol* found = table.find({address});
    if (holders.empty() || found == nullptr) {
      return holders.empty() && found == nullptr;
    }

    const auto [rank, start, negated_size] = std::ranges::max(holders);
    return found->range.start.value == uint64_t(start) &&
           found->range.size() == uint64_t(-negated_size);
  }));
}

}  // namespace
}  // namespace hotlens
