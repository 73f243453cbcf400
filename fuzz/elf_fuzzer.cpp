// An ELF image: its headers, symbols, PLT, unwind tables and compressed sections.
#include <cstdlib>

#include "core/elf/elf_symbols.h"
#include "core/unwind/fallback_rule.h"
#include "core/unwind/frame_program.h"
#include "symbols/compressed_sections.h"

namespace hotlens {
namespace {

void probe(const ElfView& file, const FrameTable& frames, const SymbolTable& symbols,
           ElfAddress address) {
  const Symbol* symbol = symbols.find(address);
  if (symbol != nullptr && !symbol->range.contains(address)) {
    std::abort();
  }

  if (const auto entry = frames.find(address)) {
    compute_row(frames.section(), *entry, address);
  }
  fallback_rule(file, frames, symbol, address, AddressRole::instruction);
  fallback_rule(file, frames, symbol, address, AddressRole::return_address);
}

void read_all(const ElfView& file) {
  const FrameTable frames = FrameTable::from_eh_frame(file);
  const ElfView* const files[] = {&file};
  const SymbolTable symbols = read_elf_symbols(files, frames);

  for (uint64_t offset = 0; offset < file.image().size(); offset += 61) {
    probe(file, frames, symbols, file.address_of({offset}).value_or(ElfAddress{offset}));
  }
  for (const ElfSection& section : file.sections()) {
    if (section.name == ".debug_frame") {
      const SectionContent content = read_section(file, section);
      probe(file, FrameTable({content.bytes, {}, true}), symbols, file.entry_point());
    }
  }
}

}  // namespace
}  // namespace hotlens

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (const auto file = hotlens::ElfFile::from_memory("fuzz", std::string(data, data + size))) {
    hotlens::read_all(file->view());
    hotlens::read_mini_debug_info(*file);
  }
  return 0;
}
