// Unpacks the compressed sections of ELF files.
#pragma once

#include "core/elf/elf_view.h"
#include "support/pages.h"
#include "symbols/elf_file.h"

namespace hotlens {

struct SectionContent {
  Bytes bytes;  // Empty if the section is damaged.
  Pages storage;
};

bool is_compressed(const ElfSection& section);

// The content of a section, whether it is plain, zlib or zstd.
SectionContent read_section(const ElfView& file, const ElfSection& section);

// MiniDebugInfo: an ELF file with the symbols that .dynsym lacks, packed by xz into the section
// .gnu_debugdata. Null if there is none, or if it is damaged.
ElfFilePointer read_mini_debug_info(const ElfFile& binary);

}  // namespace hotlens
