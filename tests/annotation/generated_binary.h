// Writes an ELF file with any symbol table.
#pragma once

#include <elf.h>

#include <string>
#include <vector>

namespace hotlens {

struct GeneratedSymbol {
  std::string name;
  uint64_t start = 0;
  uint64_t size = 0;
};

// The code's address differs from its offset in the file, as lld has it.
constexpr uint64_t generated_code_offset = 0x200;
constexpr uint64_t generated_code_address = 0x401200;

template <typename Value>
std::string image_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

inline std::string generate_binary(const std::string& code,
                                   const std::vector<GeneratedSymbol>& symbols) {
  std::string names("\0.text\0.symtab\0.strtab\0", 23);
  std::string table(sizeof(Elf64_Sym), '\0');
  for (const GeneratedSymbol& symbol : symbols) {
    table += image_of(
        Elf64_Sym{static_cast<uint32_t>(names.size()), STT_FUNC, 0, 1, symbol.start, symbol.size});
    names += symbol.name + '\0';
  }

  const uint64_t table_offset = generated_code_offset + code.size();
  const Elf64_Shdr sections[] = {{},
                                 {1, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR,
                                  generated_code_address, generated_code_offset, code.size()},
                                 {7, SHT_SYMTAB, 0, 0, table_offset, table.size(), 3},
                                 {15, SHT_STRTAB, 0, 0, table_offset + table.size(), names.size()}};
  const Elf64_Ehdr header = {
      .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB},
      .e_type = ET_EXEC,
      .e_machine = EM_X86_64,
      .e_shoff = sizeof(Elf64_Ehdr),
      .e_shnum = std::size(sections),
      .e_shstrndx = 3};

  std::string file = image_of(header) + image_of(sections);
  file.resize(generated_code_offset);
  return file + code + table + names;
}

}  // namespace hotlens
