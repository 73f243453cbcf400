#include "agent/native/import_hook.h"

#include <sys/mman.h>
#include <unistd.h>

namespace hotlens::agent {
namespace {

bool is_import_slot(const Elf64_Rela& relocation) {
  const uint32_t type = ELF64_R_TYPE(relocation.r_info);
  return host_architecture == Architecture::x86_64
             ? type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT
             : type == R_AARCH64_JUMP_SLOT || type == R_AARCH64_GLOB_DAT;
}

void overwrite_slot(const Module& module, ElfAddress slot, void* replacement) {
  const uint64_t address = module.load_bias() + slot.value;
  const std::atomic_ref<void*> value(*reinterpret_cast<void**>(address));
  if (value.load() == replacement) {
    return;
  }

  // The dynamic linker protects only the whole pages of the segment.
  const uint64_t page_size = sysconf(_SC_PAGESIZE);
  const ElfSegment* relro = module.file().find_segment(PT_GNU_RELRO);
  const bool is_protected = relro != nullptr && slot >= relro->range.start &&
                            slot.value < relro->range.end.value / page_size * page_size;

  void* page = reinterpret_cast<void*>(address / page_size * page_size);
  if (!is_protected) {
    value.store(replacement);
  } else if (mprotect(page, page_size, PROT_READ | PROT_WRITE) == 0) {
    value.store(replacement);
    mprotect(page, page_size, PROT_READ);
  }
}

}  // namespace

void redirect_import(const Module& module, std::string_view name, void* replacement) {
  const ElfView& file = module.file();
  const ElfSection* symbols = file.find_section(".dynsym");

  for (const std::string_view section : {".rela.plt", ".rela.dyn"}) {
    ByteCursor cursor(file.section_bytes(section));

    while (symbols != nullptr && cursor.remaining() >= sizeof(Elf64_Rela)) {
      const auto relocation = cursor.read<Elf64_Rela>();
      if (is_import_slot(relocation) &&
          file.symbol(*symbols, ELF64_R_SYM(relocation.r_info)).name == name) {
        overwrite_slot(module, {relocation.r_offset}, replacement);
      }
    }
  }
}

}  // namespace hotlens::agent
