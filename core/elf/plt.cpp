#include "core/elf/plt.h"

#include <elf.h>

#include <algorithm>
#include <unordered_map>

#include "core/elf/relocations.h"
#include "core/machine_code/aarch64.h"
#include "core/machine_code/x86_64.h"

namespace hotlens {
namespace {

// An IRELATIVE relocation names no symbol, only the address of the function that picks the target.
std::unordered_map<uint64_t, std::string_view> resolver_names(const ElfView& file) {
  std::unordered_map<uint64_t, std::string_view> names;

  for (const ElfSection& table : file.sections()) {
    const bool has_symbols = table.type == SHT_DYNSYM || table.type == SHT_SYMTAB;

    for (uint64_t index = 1; has_symbols && index < file.symbol_count(table); ++index) {
      const ElfSymbol symbol = file.symbol(table, index);
      if (symbol.type != STT_GNU_IFUNC) {
        continue;
      }

      std::string_view& name = names[symbol.value];
      if (name.empty() || symbol.name.size() < name.size()) {
        name = symbol.name;
      }
    }
  }
  return names;
}

class SlotNames {
 public:
  SlotNames(const ElfView& file, const std::vector<PltStub>& stubs) : file_(file) {
    for (const PltStub& stub : stubs) {
      names_.emplace(stub.slot.value, "");
    }
    for_each_dynamic_relocation(file, [this](const ElfSection& symbols, const Elf64_Rela& entry) {
      add_relocation(symbols, entry);
    });
  }

  std::string_view operator[](ElfAddress slot) const { return names_.at(slot.value); }

 private:
  void add_relocation(const ElfSection& symbols, const Elf64_Rela& relocation) {
    const uint64_t symbol = ELF64_R_SYM(relocation.r_info);
    const uint64_t type = ELF64_R_TYPE(relocation.r_info);
    const bool is_indirect = type == R_X86_64_IRELATIVE || type == R_AARCH64_IRELATIVE;

    const auto slot = symbol != 0 || is_indirect ? names_.find(relocation.r_offset) : names_.end();
    if (slot != names_.end()) {
      slot->second =
          is_indirect ? resolver_name(relocation.r_addend) : file_.symbol(symbols, symbol).name;
    }
  }

  std::string_view resolver_name(uint64_t address) {
    if (!resolvers_) {
      resolvers_ = resolver_names(file_);
    }
    return (*resolvers_)[address];
  }

  const ElfView& file_;
  std::unordered_map<uint64_t, std::string_view> names_;
  std::optional<std::unordered_map<uint64_t, std::string_view>> resolvers_;
};

std::vector<PltStub> find_stubs(const ElfView& file) {
  std::vector<PltStub> stubs;

  for (const ElfSection& section : file.sections()) {
    if (is_plt_section(section) && file.architecture() == Architecture::x86_64) {
      x86_64::find_plt_stubs(section.bytes, section.range.start, stubs);
    } else if (is_plt_section(section) && file.architecture() == Architecture::aarch64) {
      aarch64::find_plt_stubs(section.bytes, section.range.start, stubs);
    }
  }
  return stubs;
}

}  // namespace

bool is_plt_section(const ElfSection& section) {
  return section.name == ".plt" || section.name == ".plt.sec" || section.name == ".plt.got" ||
         section.name == ".iplt";
}

std::vector<PltEntry> read_plt_entries(const ElfView& file) {
  const std::vector<PltStub> stubs = find_stubs(file);
  if (stubs.empty()) {
    return {};
  }

  const SlotNames names(file, stubs);
  std::vector<PltEntry> entries;
  for (const PltStub& stub : stubs) {
    if (!names[stub.slot].empty()) {
      entries.push_back({std::string(names[stub.slot]) + "@plt", stub.range});
    }
  }
  return entries;
}

}  // namespace hotlens
