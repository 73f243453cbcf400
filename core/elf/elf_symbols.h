// Builds the table of functions from the symbol sections of a binary and its debug files.
#pragma once

#include <span>

#include "core/elf/elf_view.h"
#include "core/symbol_table.h"
#include "core/unwind/frame_table.h"

namespace hotlens {

// `files` all describe one build and must outlive the table. `frames` bounds the symbols that have
// no size, so that they do not swallow the stripped code after them. `others` are functions that
// are known by other means.
SymbolTable read_elf_symbols(std::span<const ElfView* const> files, const FrameTable& frames,
                             std::span<const Symbol> others = {});

// The value of a symbol of any type, such as the kernel's `_text`.
std::optional<ElfAddress> find_symbol_address(const ElfView& file, std::string_view name);

}  // namespace hotlens
