#include "agent/hotspot/vm_structs.h"

#include <dlfcn.h>

#include "agent/storage/entries.h"
#include "agent/system/fault_guard.h"

namespace hotlens::agent {
namespace {

// An array of entries, with exported variables that give the offset of each column.
class ExportedTable {
 public:
  ExportedTable(void* library, const std::string& entry_type)
      : library_(library), prefix_("gHotSpotVM" + entry_type) {}

  // The addresses of the entries, which end where the `key` column is null.
  std::vector<uint64_t> entries(const char* key) const {
    const uint64_t stride = column("ArrayStride");
    const uint64_t key_offset = column(key);
    std::vector<uint64_t> entries;

    for (uint64_t entry = variable(prefix_ + "s"); entry != 0 && peek(entry + key_offset) != 0;
         entry += stride) {
      entries.push_back(entry);
    }
    return entries;
  }

  uint64_t column(const char* name) const { return variable(prefix_ + "Entry" + name); }

 private:
  uint64_t variable(const std::string& name) const {
    const void* address = dlsym(library_, name.c_str());
    return address != nullptr ? *static_cast<const uint64_t*>(address) : 0;
  }

  void* library_;
  std::string prefix_;
};

std::string text_at(uint64_t slot) {
  return peek<const char*>(slot);
}

void read_fields(const ExportedTable& table, VmStructs& structs) {
  const uint64_t type = table.column("TypeNameOffset");
  const uint64_t field = table.column("FieldNameOffset");
  const uint64_t is_static = table.column("IsStaticOffset");
  const uint64_t offset = table.column("OffsetOffset");
  const uint64_t address = table.column("AddressOffset");

  for (const uint64_t entry : table.entries("FieldNameOffset")) {
    structs.add(text_at(entry + type) + "::" + text_at(entry + field),
                peek<int64_t>(entry + (peek<int32_t>(entry + is_static) != 0 ? address : offset)));
  }
}

void read_sizes(const ExportedTable& table, VmStructs& structs) {
  const uint64_t type = table.column("TypeNameOffset");
  const uint64_t size = table.column("SizeOffset");

  for (const uint64_t entry : table.entries("TypeNameOffset")) {
    structs.add("sizeof(" + text_at(entry + type) + ")", peek<int64_t>(entry + size));
  }
}

void read_constants(const ExportedTable& table, VmStructs& structs) {
  const uint64_t name = table.column("NameOffset");
  const uint64_t value = table.column("ValueOffset");

  for (const uint64_t entry : table.entries("NameOffset")) {
    structs.add(text_at(entry + name), peek<int32_t>(entry + value));
  }
}

std::string mangle(std::string_view member) {
  const std::string scope(member.substr(0, member.find("::")));
  const std::string name(member.substr(scope.size() + 2));
  return "_ZN" + std::to_string(scope.size()) + scope + std::to_string(name.size()) + name + "E";
}

}  // namespace

VmStructs VmStructs::read(const Module& jvm) {
  VmStructs structs;

  if (void* library = dlopen(jvm.path().c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
    read_fields({library, "Struct"}, structs);
    read_sizes({library, "Type"}, structs);
    read_constants({library, "IntConstant"}, structs);
    dlclose(library);
  }
  return structs;
}

void VmStructs::add_from_symbols(const Module& jvm, std::span<const std::string_view> members) {
  std::map<std::string, std::string_view, std::less<>> wanted;
  for (const std::string_view member : members) {
    wanted.emplace(mangle(member), member);
  }

  const ElfSection* table = jvm.file().find_section(".symtab");
  const auto records = array_in<Elf64_Sym>(jvm.file().section_bytes(".symtab"));

  for (uint64_t index = 0; index < records.size(); ++index) {
    // Most are functions, whose names need not be read.
    if (ELF64_ST_TYPE(records[index].st_info) != STT_OBJECT) {
      continue;
    }

    const ElfSymbol symbol = jvm.file().symbol(*table, index);
    const auto found = wanted.find(symbol.name);
    if (found != wanted.end()) {
      add(std::string(found->second), static_cast<int64_t>(jvm.load_bias() + symbol.value));
    }
  }
}

std::optional<int64_t> VmStructs::find(std::string_view name) const {
  const auto found = values_.find(name);
  return found != values_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace hotlens::agent
