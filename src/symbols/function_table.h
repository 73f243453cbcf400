// Decides which symbols and inlined calls of a module are one function.
#pragma once

#include <string_view>
#include <vector>

#include "core/symbol_table.h"
#include "model/resolution.h"

namespace hotlens {

// Adds the functions of one module to a list. The names that it is given must outlive it.
class FunctionTable {
 public:
  FunctionTable(CodeId id, const Code& code, std::vector<Function>& functions)
      : id_(id), code_(code), functions_(functions) {}

  // Call this for every sampled symbol first. Two static functions may share a name, and then an
  // inlined copy or a clone must not be taken for either.
  void declare(const Symbol& symbol);

  FunctionId of_symbol(const Symbol& symbol);
  FunctionId of_inlined(std::string_view name);
  FunctionId of_recorded(std::string_view name) { return of_name(name, false); }
  FunctionId of_unnamed(uint64_t start);

 private:
  struct Namesakes {
    FunctionId shared;  // What parts and inlined copies belong to.
    bool is_ambiguous = false;
  };

  FunctionId add(std::string_view linker_name);
  FunctionId of_name(std::string_view name, bool is_inlined);

  CodeId id_;
  const Code& code_;
  std::vector<Function>& functions_;
  HashMap<const void*, FunctionId> by_symbol_;
  HashMap<std::string_view, Namesakes> by_name_;
  HashMap<uint64_t, FunctionId> unnamed_;
};

}  // namespace hotlens
