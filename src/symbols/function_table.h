// Decides which symbols and inlined calls of a module are one function.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/symbol_table.h"
#include "model/resolution.h"
#include "symbols/module.h"
#include "symbols/short_name.h"

namespace hotlens {

// A function as DWARF knows it.
struct DeclaredFunction {
  std::string_view name;
  uint32_t declaration = 0;  // See SourceScopes.

  size_t hash() const { return Hash()(name) + declaration; }
  friend bool operator==(const DeclaredFunction& left, const DeclaredFunction& right) = default;
};

// Adds the functions of one module to a list. The names that it is given must outlive it.
class FunctionTable {
 public:
  FunctionTable(CodeId id, const Module& module, std::vector<Function>& functions)
      : id_(id),
        code_(module.code()),
        is_go_(module.go_program() != nullptr),
        functions_(functions) {}

  // Call this for every sampled symbol first, with the function that DWARF has at its address, if
  // any. Two static functions may share a name, and then only DWARF can say whose a clone is.
  void declare(const Symbol& symbol, const DeclaredFunction& holder);

  FunctionId of_symbol(const Symbol& symbol);
  FunctionId of_inlined(const DeclaredFunction& function);
  FunctionId of_recorded(std::string_view name) { return of_name(name); }
  FunctionId of_unnamed(uint64_t start);

 private:
  SourceName source_of(const Symbol& symbol) const;
  FunctionId add(std::string_view linker_name);
  FunctionId of_name(std::string_view name);

  CodeId id_;
  const Code& code_;
  bool is_go_;
  std::vector<Function>& functions_;
  HashMap<const void*, std::optional<FunctionId>>
      by_symbol_;  // Empty for a part that is yet to be placed.
  HashMap<DeclaredFunction, FunctionId> by_declaration_;
  HashMap<std::string_view, std::optional<FunctionId>> by_name_;  // Empty if several have the name.
  HashMap<std::string_view, bool> seen_parts_;
  HashMap<uint64_t, FunctionId> unnamed_;
};

}  // namespace hotlens
