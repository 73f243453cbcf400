// Finds what the linker has left for Go's runtime (`pcHeader` and `moduledata` in its symtab.go).
// Stripping removes none of it.
#pragma once

#include <optional>
#include <vector>

#include "core/elf/elf_view.h"

namespace hotlens::go {

struct TableHeader {
  static constexpr uint32_t magic_of_1_18 = 0xfffffff0;
  static constexpr uint32_t magic_of_1_20 = 0xfffffff1;

  uint32_t magic;
  uint16_t padding;
  uint8_t quantum;
  uint8_t pointer_size;
  uint64_t function_count;
  uint64_t file_count;
  uint64_t unused;

  // Offsets from the header.
  uint64_t names;
  uint64_t file_lists;
  uint64_t files;
  uint64_t value_tables;
  uint64_t functions;
};

struct RuntimeData {
  TableHeader header;
  Bytes tables;  // From the header on.

  ElfAddress text;  // The addresses of functions count from here.
  ElfRange code;

  // One of these is where the offsets of inline trees count from. Its place among the fields
  // changes from release to release.
  std::vector<ElfAddress> later_fields;
};

// Empty unless it is a 64-bit binary of Go 1.18 or later.
std::optional<RuntimeData> find_runtime_data(const ElfView& binary);

}  // namespace hotlens::go
