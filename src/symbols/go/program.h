// The functions of a Go program, from the tables that its runtime uses for tracebacks.
#pragma once

#include <memory>

#include "core/symbol_table.h"
#include "symbols/go/runtime_data.h"
#include "symbols/go/value_table.h"

namespace hotlens::go {

struct Function {
  std::string_view name;
  ElfAddress start;

  bool is_top_frame = false;    // Nothing calls it.
  bool switches_stack = false;  // So the size of its frame does not lead to its caller.

  // For Program::values() and Program::file_name(). A value table at zero is absent.
  uint32_t frame_sizes = 0;
  uint32_t files = 0;
  uint32_t lines = 0;
  uint32_t inline_indexes = 0;
  uint32_t file_list = 0;

  std::optional<uint32_t> inline_tree;
};

struct InlinedCall {
  std::string_view name;  // Empty if the entry is damaged.
  uint32_t site = 0;      // The offset of an instruction whose line is that of the call.
};

class Program {
 public:
  // Null unless it is a 64-bit binary of Go 1.18 or later. The binary must outlive the result.
  static std::shared_ptr<const Program> read(const ElfView& binary);

  explicit Program(const RuntimeData& data);

  // In address order. Code in other languages that the linker has listed has no frame sizes.
  size_t size() const { return entries_.size(); }
  Function operator[](size_t index) const;

  // The last one that starts at or before the address, if that is in Go's part of the code.
  std::optional<Function> find(ElfAddress address) const;

  std::vector<Symbol> symbols() const;

  ValueTable values(uint32_t table) const;
  std::string_view file_name(const Function& function, int32_t number) const;
  InlinedCall inlined_call(const Function& function, int32_t index) const;

 private:
  struct Entry {
    uint32_t start;
    uint32_t record;
  };

  std::string_view name_at(uint32_t offset) const;
  bool has_sound_inline_tree(const Function& function) const;
  bool try_inline_trees(Bytes trees);

  TableHeader header_;
  Bytes tables_;
  ElfAddress text_;
  ElfAddress end_;
  std::vector<Entry> entries_;
  Bytes inline_trees_;
};

}  // namespace hotlens::go
