// The pools of one chunk that name things: symbols, classes, methods, and the code behind a method
// that is not Java.
#pragma once

#include <deque>
#include <unordered_set>

#include "agent/output/code_names.h"
#include "agent/output/pool.h"

namespace hotlens::agent {

// The key of a method is its id in the intern table. This class uses the notes of those entries.
class MethodPools {
 public:
  MethodPools(InternTable& entries, CodeNames& names);

  uint64_t use_class(std::string_view name);
  void use_method(EntryId id);

  // Adds a method under the id of a frame that is not Java. Call it once for each.
  void add_code(EntryId id);

  std::array<Pool*, 5> pools() { return {&symbols_, &classes_, &methods_, &modules_, &code_}; }

 private:
  struct Symbol {
    uint32_t key = 0;
    bool is_class = false;
  };

  Symbol& use_symbol(std::string_view text);
  uint64_t use_module(const Module& module);
  void add_method(EntryId key, const MethodDescription& method);

  InternTable& entries_;
  CodeNames& names_;

  Pool symbols_ = {JfrType::symbol};
  Pool classes_ = {JfrType::java_class};
  Pool methods_ = {JfrType::method};
  Pool modules_ = {JfrType::module};
  Pool code_ = {JfrType::code};

  std::deque<std::string> symbol_texts_;
  std::unordered_map<std::string_view, Symbol> symbol_keys_;
  std::unordered_set<uint64_t> used_modules_;
};

}  // namespace hotlens::agent
