// What HotSpot tells debuggers about itself: the tables gHotSpotVMStructs, gHotSpotVMTypes and
// gHotSpotVMIntConstants, and its symbol table.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "agent/native/module.h"

namespace hotlens::agent {

class VmStructs {
 public:
  // Empty if the library has no such tables.
  static VmStructs read(const Module& jvm);

  // Adds the addresses of static members, spelt `Class::member`, that the tables leave out. A
  // stripped library has none.
  void add_from_symbols(const Module& jvm, std::span<const std::string_view> members);

  void add(std::string name, int64_t value) { values_.emplace(std::move(name), value); }

  // `Class::member` is an offset, or the address of a static member. `sizeof(Class)` and constants
  // are what they say.
  std::optional<int64_t> find(std::string_view name) const;

 private:
  std::map<std::string, int64_t, std::less<>> values_;
};

}  // namespace hotlens::agent
