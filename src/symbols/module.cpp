#include "symbols/module.h"

#include <elf.h>

#include "core/elf/elf_symbols.h"
#include "support/text.h"
#include "symbols/binary_search.h"
#include "symbols/debug_file_search.h"
#include "symbols/go/program.h"
#include "symbols/perf_map.h"

namespace hotlens {
namespace {

constexpr uint64_t largest_page_size = 64 << 10;

bool may_have_files(const Code& code) {
  if (code.kind == CodeKind::kernel) {
    return code.anchor_address.value != 0;
  }
  return code.kind == CodeKind::file || code.kind == CodeKind::vdso ||
         code.kind == CodeKind::kernel_module;
}

Module::FoundSymbols read_jit_symbols(const Code& code, const SearchContext& context) {
  Module::FoundSymbols found;
  PerfMap map = find_perf_map(code, context, found.attempts);
  found.table = std::move(map.symbols);

  if (map.rejected_lines != 0) {
    found.remarks.push_back(count_of(map.rejected_lines, "line") +
                            " of its perf map could not be read");
  }
  if (map.replaced_entries != 0) {
    found.remarks.push_back("its perf map reuses the addresses of " +
                            count_of(map.replaced_entries, "function") +
                            ", and has no times: their samples go to the later one");
  }
  return found;
}

}  // namespace

const FoundFile& Module::found_binary() const {
  return binary_.get(
      [this] { return may_have_files(code_) ? find_binary(code_, *context_) : FoundFile(); });
}

const FoundFile& Module::found_debug_file() const {
  return debug_file_.get([this] {
    return may_have_files(code_) ? find_debug_file(code_, found_binary().file, *context_)
                                 : FoundFile();
  });
}

const ElfFile* Module::any_file() const {
  return binary() != nullptr ? binary() : debug_file();
}

std::optional<ElfAddress> Module::address_of(FileOffset offset) const {
  switch (code_.kind) {
    case CodeKind::unmapped:
      return std::nullopt;
    case CodeKind::file:
    case CodeKind::vdso:
      return binary() != nullptr ? binary()->view().address_of(offset)
                                 : address_in_debug_file(offset);
    case CodeKind::kernel:
      return address_in_kernel(offset);
    default:
      return ElfAddress{offset.value};
  }
}

std::optional<ElfAddress> Module::address_in_kernel(FileOffset offset) const {
  // Symbols from kallsyms have been moved to their runtime addresses.
  if (any_file() == nullptr) {
    return ElfAddress{offset.value};
  }

  const auto& anchor = linked_anchor_.get([this] {
    const ElfFile* file = debug_file() != nullptr ? debug_file() : binary();
    return find_symbol_address(file->view(), code_.anchor_symbol);
  });
  return anchor ? std::optional(*anchor + (offset.value - code_.anchor_address.value))
                : std::nullopt;
}

// A debug file keeps the addresses of the segments, but not their offsets. If it has one segment of
// code and the mapping has the size of that, the two start on the same page.
std::optional<ElfAddress> Module::address_in_debug_file(FileOffset offset) const {
  if (debug_file() == nullptr) {
    return std::nullopt;
  }

  const auto& segments = debug_file()->view().segments();
  if (std::ranges::count_if(segments, &ElfSegment::is_code) != 1) {
    return std::nullopt;
  }

  const ElfRange range = std::ranges::find_if(segments, &ElfSegment::is_code)->range;
  for (uint64_t page = 4096; page <= largest_page_size; page *= 4) {
    const uint64_t start = range.start.value - range.start.value % page;
    const uint64_t end = range.end.value + -range.end.value % page;
    if (end - start == code_.mapped_range.size()) {
      return ElfAddress{start} + (offset - code_.mapped_offset);
    }
  }
  return std::nullopt;
}

const Module::FoundSymbols& Module::found_symbols() const {
  return symbols_.get([this] { return read_symbols(); });
}

Module::FoundSymbols Module::read_symbols() const {
  if (code_.kind == CodeKind::anonymous) {
    return read_jit_symbols(code_, *context_);
  }

  FoundSymbols found;
  if (code_.kind == CodeKind::kernel_blob) {
    found.table.add({code_.path, {{0}, {code_.mapped_range.size()}}});
    found.table.finish();
    return found;
  }
  if (code_.is_in_kernel() && any_file() == nullptr) {
    found.table = kernel_->symbols_of(code_, *context_, found.attempts);
    return found;
  }

  if (binary() != nullptr && debug_file() == nullptr) {
    found.mini_debug_info = read_mini_debug_info(*binary());
  }

  std::vector<const ElfView*> files;
  for (const ElfFile* file : {binary(), debug_file(), found.mini_debug_info.get()}) {
    if (file != nullptr && (files.empty() || files.back() != &file->view())) {
      files.push_back(&file->view());
    }
  }

  const bool is_stripped =
      debug_file() == nullptr && binary() != nullptr && !binary()->has_symbol_table();
  const go::Program* program = is_stripped ? go_program() : nullptr;
  found.table = read_elf_symbols(files, eh_frame(),
                                 program != nullptr ? program->symbols() : std::vector<Symbol>());
  return found;
}

const FrameTable& Module::eh_frame() const {
  return eh_frame_.get([this] {
    const bool is_linked = binary() != nullptr && binary()->view().type() != ET_REL;
    return is_linked ? FrameTable::from_eh_frame(binary()->view()) : FrameTable();
  });
}

const FrameTable& Module::debug_frame() const {
  const auto read = [this]() -> DebugFrame {
    for (const ElfFile* file : {binary(), debug_file()}) {
      const ElfSection* section =
          file != nullptr ? file->view().find_section(".debug_frame") : nullptr;

      if (section != nullptr && !section->bytes.empty() && file->view().is_64_bit()) {
        SectionContent content = read_section(file->view(), *section);
        FrameTable table({.bytes = content.bytes, .is_debug_frame = true});
        return {std::move(content), std::move(table)};
      }
    }
    return {};
  };

  return debug_frame_.get(read).table;
}

std::optional<Module::FoundFrameEntry> Module::find_frame_entry(ElfAddress address) const {
  if (const auto entry = eh_frame().find(address)) {
    return FoundFrameEntry{&eh_frame().section(), *entry};
  }
  if (const auto entry = debug_frame().find(address)) {
    return FoundFrameEntry{&debug_frame().section(), *entry};
  }
  return std::nullopt;
}

const DwarfImage* Module::dwarf() const {
  const auto read = [this]() -> std::unique_ptr<DwarfImage> {
    // The DWARF of a kernel module is wrong until its relocations are applied.
    const ElfFilePointer& file = found_debug_file().file;
    const bool is_usable = file && file->has_dwarf() && file->view().type() != ET_REL;
    return is_usable ? std::make_unique<DwarfImage>(file, *context_) : nullptr;
  };

  return dwarf_.get(read).get();
}

const go::Program* Module::go_program() const {
  const auto read = [this] {
    return binary() != nullptr ? go::Program::read(binary()->view()) : nullptr;
  };
  return go_program_.get(read).get();
}

void Module::verify_files() const {
  const ElfFile* used_binary = binary_.is_ready() ? binary() : nullptr;
  const ElfFile* used_debug_file = debug_file_.is_ready() ? debug_file() : nullptr;

  for (const ElfFile* file : {used_binary, used_debug_file}) {
    if (file != nullptr && file->mapping() != nullptr) {
      file->mapping()->verify();
    }
  }
}

}  // namespace hotlens
