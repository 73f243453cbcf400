// Everything that can be found out about one piece of code. Each part is loaded on first use, by
// any thread, and shared by all processes that map the code.
#pragma once

#include <memory>

#include "core/symbol_table.h"
#include "core/unwind/frame_table.h"
#include "model/code.h"
#include "support/lazy.h"
#include "symbols/compressed_sections.h"
#include "symbols/dwarf/dwarf_image.h"
#include "symbols/file_search.h"
#include "symbols/kernel_symbols.h"

namespace hotlens {

namespace go {
class Program;
}

class Module : public std::enable_shared_from_this<Module> {
 public:
  // `kernel` is needed only for the kernel and its modules.
  Module(Code code, std::shared_ptr<const SearchContext> context,
         std::shared_ptr<const KernelSymbols> kernel = nullptr)
      : code_(std::move(code)), context_(std::move(context)), kernel_(std::move(kernel)) {}

  const Code& code() const { return code_; }
  const SearchContext& context() const { return *context_; }

  // The file with the code bytes of the build that ran, and the one with its debug information.
  // They may be the same, and either may be null.
  const ElfFile* binary() const { return found_binary().file.get(); }
  const ElfFile* debug_file() const { return found_debug_file().file.get(); }

  // The searches for them, with every path that was tried.
  const FoundFile& found_binary() const;
  const FoundFile& found_debug_file() const;

  // Where a location is in the tables below. Empty if the files at hand do not tell.
  std::optional<ElfAddress> address_of(FileOffset offset) const;

  const SymbolTable& symbols() const { return found_symbols().table; }
  const FrameTable& eh_frame() const;
  const FrameTable& debug_frame() const;
  const DwarfImage* dwarf() const;
  const go::Program* go_program() const;

  // The unwind entry for an address, from either table. It bounds a function that has no symbol.
  struct FoundFrameEntry {
    const FrameSection* section;
    FrameEntry entry;
  };
  std::optional<FoundFrameEntry> find_frame_entry(ElfAddress address) const;

  struct FoundSymbols {
    SymbolTable table;
    ElfFilePointer mini_debug_info;
    Attempts attempts;  // For the lists that are not ELF files.
    std::vector<std::string> remarks;
  };
  const FoundSymbols& found_symbols() const;

  // Throws if one of the files has shrunk under its mapping.
  void verify_files() const;

 private:
  struct DebugFrame {
    SectionContent content;
    FrameTable table;
  };

  const ElfFile* any_file() const;
  FoundSymbols read_symbols() const;
  std::optional<ElfAddress> address_in_kernel(FileOffset offset) const;
  std::optional<ElfAddress> address_in_debug_file(FileOffset offset) const;

  Code code_;
  std::shared_ptr<const SearchContext> context_;
  std::shared_ptr<const KernelSymbols> kernel_;

  Lazy<FoundFile> binary_;
  Lazy<FoundFile> debug_file_;
  Lazy<FoundSymbols> symbols_;
  Lazy<FrameTable> eh_frame_;
  Lazy<DebugFrame> debug_frame_;
  Lazy<std::unique_ptr<DwarfImage>> dwarf_;
  Lazy<std::shared_ptr<const go::Program>> go_program_;
  Lazy<std::optional<ElfAddress>> linked_anchor_;
};

// By CodeId.
using Modules = std::vector<std::shared_ptr<const Module>>;

}  // namespace hotlens
