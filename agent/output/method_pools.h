// The pools of one chunk that name things: symbols, classes, methods, and the code behind a method
// that is not Java.
#pragma once

#include <tsl/robin_map.h>

#include <deque>

#include "agent/output/code_names.h"
#include "agent/output/pool.h"

namespace hotlens::agent {

// The key of a method is its id in the intern table. This class uses the notes of those entries.
class MethodPools {
 public:
  MethodPools(InternTable& entries, CodeNames& names);

  uint32_t use_class(std::string_view name);
  void use_method(EntryId id);

  // Adds a method under the id of a frame that is not Java. Call it once for each.
  void add_code(EntryId id);

  std::array<Pool*, 5> pools() { return {&symbols_, &classes_, &methods_, &modules_, &code_}; }

 private:
  struct Symbol {
    uint32_t key = 0;
    bool is_class = false;
  };

  struct MethodNames {
    uint32_t class_key = 0;
    uint32_t name_key = 0;
    uint32_t signature_key = 0;
  };

  Symbol& use_symbol(std::string_view text);
  uint64_t use_module(const Module& module);
  MethodNames use_names(const MethodDescription& method);
  MethodNames use_names(const CodeDescription& code);
  void add_method(EntryId key, const MethodNames& names, uint16_t modifiers);

  InternTable& entries_;
  CodeNames& names_;

  Pool symbols_ = {JfrType::symbol};
  Pool classes_ = {JfrType::java_class};
  Pool methods_ = {JfrType::method};
  Pool modules_ = {JfrType::module};
  Pool code_ = {JfrType::code};

  std::deque<std::string> symbol_texts_;  // Those that are not in the intern table.
  tsl::robin_map<std::string_view, Symbol, std::hash<std::string_view>, std::equal_to<>,
                 std::allocator<std::pair<std::string_view, Symbol>>, /*StoreHash=*/true>
      symbol_keys_;
  tsl::robin_pg_map<const hotlens::Symbol*, MethodNames> function_names_;
  std::vector<bool> is_module_used_;
};

}  // namespace hotlens::agent
