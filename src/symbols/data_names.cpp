#include "symbols/data_names.h"

#include <elf.h>

#include <algorithm>
#include <cctype>

#include "core/elf/relocations.h"
#include "symbols/short_name.h"

namespace hotlens {
namespace {

const ElfSection* section_at(const ElfView& file, ElfAddress address) {
  const auto found = std::ranges::find_if(file.sections(), [&](const ElfSection& section) {
    return (section.flags & (SHF_ALLOC | SHF_TLS)) == SHF_ALLOC && section.range.contains(address);
  });
  return found != file.sections().end() ? &*found : nullptr;
}

class DataNamer {
 public:
  DataNamer(const Module& module, std::span<const ElfAddress> addresses)
      : module_(module), addresses_(addresses), names_(addresses.size()) {}

  void add_variables(const ElfView& file) {
    const ElfSection* table =
        file.find_section(file.section_bytes(".symtab").empty() ? ".dynsym" : ".symtab");

    for (uint64_t index = 1; table != nullptr && index < file.symbol_count(*table); ++index) {
      const ElfSymbol symbol = file.symbol(*table, index);
      if (symbol.type == STT_OBJECT && symbol.section != SHN_UNDEF && symbol.section != SHN_ABS) {
        add({symbol.name, {{symbol.value}, {symbol.value + symbol.size}}}, "");
      }
    }
  }

  void add_slots(const ElfView& file) {
    for_each_dynamic_relocation(file, [&](const ElfSection& symbols, const Elf64_Rela& relocation) {
      add_slot(file, symbols, relocation);
    });
  }

  std::vector<DataName> take() { return std::move(names_); }

 private:
  void add_slot(const ElfView& file, const ElfSection& symbols, const Elf64_Rela& relocation) {
    const ElfAddress slot{relocation.r_offset};
    const ElfSection* section =
        std::ranges::binary_search(addresses_, slot) ? section_at(file, slot) : nullptr;
    if (section == nullptr || !section->name.starts_with(".got")) {
      return;
    }

    const ElfRange range = {slot, slot + sizeof(uint64_t)};
    const ElfAddress local{static_cast<uint64_t>(relocation.r_addend)};

    if (const Symbol* function =
            is_relative(relocation) ? module_.symbols().find(local) : nullptr) {
      add({function->name, range}, "@got");
    } else {
      add({file.symbol(symbols, ELF64_R_SYM(relocation.r_info)).name, range}, "@got");
    }
  }

  void add(const Symbol& symbol, std::string_view suffix) {
    const std::string_view unversioned = symbol.name.substr(0, symbol.name.find('@'));

    for (auto address = std::ranges::lower_bound(addresses_, symbol.range.start);
         !symbol.name.empty() && address != addresses_.end() && *address < symbol.range.end;
         ++address) {
      DataName& name = names_[address - addresses_.begin()];
      if (name.name.empty() || name.name.starts_with("_")) {
        name = {short_name(unversioned).append(suffix), *address - symbol.range.start};
      }
    }
  }

  const Module& module_;
  std::span<const ElfAddress> addresses_;
  std::vector<DataName> names_;
};

}  // namespace

std::vector<DataName> name_data(const Module& module, std::span<const ElfAddress> addresses) {
  DataNamer namer(module, addresses);
  const ElfFile* binary = module.binary();
  const ElfFile* debug_file = module.debug_file();
  const ElfFile* fullest =
      debug_file != nullptr && debug_file->has_symbol_table() ? debug_file : binary;

  if (!addresses.empty() && fullest != nullptr && fullest->view().type() != ET_REL) {
    namer.add_variables(fullest->view());
  }
  if (!addresses.empty() && binary != nullptr) {
    namer.add_slots(binary->view());
  }
  return namer.take();
}

Bytes constants_at(const ElfView& binary, ElfAddress address) {
  const ElfSection* section = section_at(binary, address);
  const bool is_constant = section != nullptr && section->name.starts_with(".rodata");
  return is_constant ? slice_from(section->bytes, address - section->range.start) : Bytes();
}

std::string_view find_string_literal(const ElfView& binary, ElfAddress address) {
  constexpr size_t shortest = 2;
  constexpr size_t longest_checked = 256;

  const Bytes rest = constants_at(binary, address);
  const std::string_view text = text_before_nul(rest.first(std::min(rest.size(), longest_checked)));
  const bool is_text = std::ranges::all_of(text, [](unsigned char letter) {
    return std::isprint(letter) != 0 || letter == '\n' || letter == '\t';
  });
  return is_text && text.size() >= shortest ? text : std::string_view();
}

}  // namespace hotlens
