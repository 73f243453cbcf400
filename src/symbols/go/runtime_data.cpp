#include "symbols/go/runtime_data.h"

#include <elf.h>

#include <algorithm>
#include <array>

#include "core/elf/relocations.h"

namespace hotlens::go {
namespace {

constexpr uint64_t word_size = sizeof(uint64_t);

// The words of a moduledata, up to the first that has ever moved.
enum Field : size_t {
  names_field = 1,
  lowest_address_field = 20,
  highest_address_field = 21,
  text_field = 22,
  first_later_field = 38,
  field_count = 48,
};

using Fields = std::array<uint64_t, field_count>;

std::optional<TableHeader> read_header(Bytes tables) {
  const auto header = ByteCursor(tables).read<TableHeader>();
  const bool is_known =
      header.magic == TableHeader::magic_of_1_18 || header.magic == TableHeader::magic_of_1_20;

  return is_known && header.padding == 0 && header.pointer_size == word_size ? std::optional(header)
                                                                             : std::nullopt;
}

// An external linker merges the tables of a position-independent program into other data.
std::optional<ElfAddress> find_header(const ElfView& binary) {
  for (const char* name : {".gopclntab", ".data.rel.ro.gopclntab", ".data.rel.ro"}) {
    const ElfSection* section = binary.find_section(name);
    for (uint64_t offset = 0; section != nullptr && offset < section->bytes.size();
         offset += word_size) {
      if (read_header(section->bytes.subspan(offset))) {
        return section->range.start + offset;
      }
    }
  }
  return std::nullopt;
}

// Some linkers leave the pointers of a position-independent program to the relocations alone.
std::vector<uint64_t> read_words(const ElfView& binary, const ElfSection& section) {
  std::vector<uint64_t> words(section.bytes.size() / word_size);
  ByteCursor cursor(section.bytes);
  for (uint64_t& word : words) {
    word = cursor.read<uint64_t>();
  }

  for_each_dynamic_relocation(binary, [&](const ElfSection&, const Elf64_Rela& relocation) {
    const uint64_t index = (ElfAddress{relocation.r_offset} - section.range.start) / word_size;
    if (index < words.size() && is_relative(relocation)) {
      words[index] = relocation.r_addend;
    }
  });
  return words;
}

// It begins with the addresses of the header and of the names.
std::optional<Fields> find_module_data(const ElfView& binary, ElfAddress header, ElfAddress names) {
  const ElfSection* section = binary.find_section(".go.module");
  section = section != nullptr ? section : binary.find_section(".noptrdata");
  const auto words = section != nullptr ? read_words(binary, *section) : std::vector<uint64_t>();

  for (size_t index = 0; index + field_count <= words.size(); ++index) {
    if (words[index] == header.value && words[index + names_field] == names.value) {
      Fields fields;
      std::copy_n(&words[index], field_count, fields.begin());
      return fields;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<RuntimeData> find_runtime_data(const ElfView& binary) {
  const bool is_go = binary.is_64_bit() && binary.find_section(".noptrdata") != nullptr;
  const auto address = is_go ? find_header(binary) : std::nullopt;
  const Bytes tables = address ? binary.bytes_at(*address) : Bytes();
  const auto header = read_header(tables);

  const auto fields = address && header
                          ? find_module_data(binary, *address, *address + header->names)
                          : std::nullopt;
  if (!header || !fields) {
    return std::nullopt;
  }

  RuntimeData data = {
      .header = *header,
      .tables = tables,
      .text = {(*fields)[text_field]},
      .code = {{(*fields)[lowest_address_field]}, {(*fields)[highest_address_field]}}};
  for (const uint64_t field : std::span(*fields).subspan(first_later_field)) {
    data.later_fields.push_back({field});
  }
  return data;
}

}  // namespace hotlens::go
