// What the writer knows about code, from chunk to chunk. Symbol tables are read on first use.
#pragma once

#include <unordered_map>

#include "agent/hotspot/retirement_watch.h"
#include "agent/hotspot/stub_names.h"
#include "agent/native/modules.h"
#include "agent/output/kernel_symbols.h"
#include "agent/storage/entries.h"
#include "core/symbol_table.h"

namespace hotlens::agent {

// The fields of hotlens.types.Code, and the names of its method.
struct CodeDescription {
  std::string_view kind;
  const Module* module = nullptr;
  uint64_t address = 0;
  std::string_view class_name;
  const Symbol* function = nullptr;  // Of native code. It then has the name, mangled.
  std::string name;
};

class CodeNames {
 public:
  CodeNames(const Modules& modules, const StubNames& stubs, const std::optional<Layout>& layout)
      : modules_(modules), stubs_(stubs), retirements_(layout) {}

  CodeDescription describe(const Frame& frame, const InternTable& entries);

  // A frame for native code or a stub at this address. Zero if there is neither.
  EntryId intern_frame_at(RuntimeAddress address, InternTable& entries) const;

  // Gives back the pages that the names were read from.
  void release_pages() const;

  const StubNames& stubs() const { return stubs_; }
  RetirementWatch& retirements() { return retirements_; }

 private:
  CodeDescription describe_native(const Frame& frame);
  const SymbolTable& symbols_of(const Module& module);
  std::string kernel_name(RuntimeAddress address);

  const Modules& modules_;
  const StubNames& stubs_;
  RetirementWatch retirements_;
  std::unordered_map<uint32_t, SymbolTable> symbols_;
  std::optional<KernelSymbols> kernel_;
};

}  // namespace hotlens::agent
