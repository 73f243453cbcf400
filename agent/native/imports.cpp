#include "agent/native/imports.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <span>

#include "core/architecture.h"

namespace hotlens::agent {
namespace {

constexpr bool is_x86 = host_architecture == Architecture::x86_64;
constexpr uint32_t jump_slot = is_x86 ? R_X86_64_JUMP_SLOT : R_AARCH64_JUMP_SLOT;
constexpr uint32_t address_slot = is_x86 ? R_X86_64_GLOB_DAT : R_AARCH64_GLOB_DAT;
constexpr uint32_t variable = is_x86 ? R_X86_64_64 : R_AARCH64_ABS64;

bool is_import(const Elf64_Rela& relocation) {
  const uint32_t type = ELF64_R_TYPE(relocation.r_info);
  return (type == jump_slot || type == address_slot || type == variable) &&
         relocation.r_addend == 0 && relocation.r_offset % sizeof(void*) == 0;
}

const Elf64_Phdr* find_segment(const LoadedLibrary& library, uint32_t type, uint64_t address) {
  const auto found = std::ranges::find_if(library.segments, [&](const Elf64_Phdr& segment) {
    return segment.p_type == type &&
           address - library.load_bias - segment.p_vaddr < segment.p_memsz;
  });
  return found != library.segments.end() ? &*found : nullptr;
}

class DynamicSection {
 public:
  explicit DynamicSection(const LoadedLibrary& library) : library_(library) {
    const auto segment = std::ranges::find(library.segments, PT_DYNAMIC, &Elf64_Phdr::p_type);
    if (segment == library.segments.end()) {
      return;
    }

    for (const auto* entry =
             reinterpret_cast<const Elf64_Dyn*>(library.load_bias + segment->p_vaddr);
         entry->d_tag != DT_NULL; ++entry) {
      values_[entry->d_tag] = entry->d_un.d_val;
    }
  }

  uint64_t value(int64_t tag) const { return values_.contains(tag) ? values_.at(tag) : 0; }

  // glibc adds the load bias to these in place, and musl does not.
  template <typename Value>
  const Value* pointer(int64_t tag) const {
    const uint64_t address = value(tag);
    const bool is_relative = address != 0 && address < library_.load_bias;
    return reinterpret_cast<const Value*>(address + (is_relative ? library_.load_bias : 0));
  }

  std::span<const Elf64_Rela> relocations(int64_t tag, int64_t size_tag) const {
    return {pointer<Elf64_Rela>(tag), value(tag) != 0 ? value(size_tag) / sizeof(Elf64_Rela) : 0};
  }

 private:
  const LoadedLibrary& library_;
  std::map<int64_t, uint64_t> values_;
};

}  // namespace

std::vector<LoadedLibrary> LoadedLibrary::list() {
  std::vector<LoadedLibrary> libraries;

  dl_iterate_phdr(
      [](dl_phdr_info* loaded, size_t /*size*/, void* result) {
        static_cast<std::vector<LoadedLibrary>*>(result)->push_back(
            {loaded->dlpi_name,
             loaded->dlpi_addr,
             {loaded->dlpi_phdr, loaded->dlpi_phdr + loaded->dlpi_phnum}});
        return 0;
      },
      &libraries);
  return libraries;
}

bool LoadedLibrary::holds(const void* address) const {
  return find_segment(*this, PT_LOAD, reinterpret_cast<uint64_t>(address)) != nullptr;
}

void LoadedLibrary::while_pinned(const std::function<void()>& use) const {
  void* handle = dlopen(name.empty() ? nullptr : name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (handle == nullptr) {
    return;
  }

  link_map* map = nullptr;
  if (dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0 && map->l_addr == load_bias &&
      find_segment(*this, PT_DYNAMIC, reinterpret_cast<uint64_t>(map->l_ld)) != nullptr) {
    use();
  }
  dlclose(handle);
}

void for_each_import(const LoadedLibrary& library,
                     const std::function<void(const Import&)>& visit) {
  const DynamicSection dynamic(library);
  const auto* symbols = dynamic.pointer<Elf64_Sym>(DT_SYMTAB);
  const auto* names = dynamic.pointer<char>(DT_STRTAB);

  // The relocations without a symbol come first, and are most of them.
  std::span<const Elf64_Rela> of_data = dynamic.relocations(DT_RELA, DT_RELASZ);
  of_data = of_data.subspan(std::min(dynamic.value(DT_RELACOUNT), of_data.size()));

  for (const auto table : {dynamic.relocations(DT_JMPREL, DT_PLTRELSZ), of_data}) {
    for (const Elf64_Rela& relocation : table) {
      if (symbols != nullptr && names != nullptr && is_import(relocation)) {
        const Elf64_Sym& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
        visit({.name = names + symbol.st_name,
               .slot = reinterpret_cast<void**>(library.load_bias + relocation.r_offset),
               .is_defined_here = symbol.st_shndx != SHN_UNDEF,
               .is_variable = ELF64_R_TYPE(relocation.r_info) == variable});
      }
    }
  }
}

void replace_import(const LoadedLibrary& library, const Import& import, void* expected,
                    void* replacement) {
  const auto address = reinterpret_cast<uint64_t>(import.slot);
  const Elf64_Phdr* segment = find_segment(library, PT_LOAD, address);
  if (segment == nullptr || (segment->p_flags & PF_W) == 0 || import.target() != expected) {
    return;
  }

  // The dynamic linker protects only the whole pages of the segment.
  const uint64_t page_size = sysconf(_SC_PAGESIZE);
  const uint64_t page = address / page_size * page_size;
  const Elf64_Phdr* relro = find_segment(library, PT_GNU_RELRO, address);
  const bool is_protected =
      relro != nullptr && page + page_size <= library.load_bias + relro->p_vaddr + relro->p_memsz;

  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (is_protected &&
      mprotect(reinterpret_cast<void*>(page), page_size, PROT_READ | PROT_WRITE) != 0) {
    return;
  }

  std::atomic_ref(*import.slot).compare_exchange_strong(expected, replacement);
  if (is_protected) {
    mprotect(reinterpret_cast<void*>(page), page_size, PROT_READ);
  }
}

}  // namespace hotlens::agent
