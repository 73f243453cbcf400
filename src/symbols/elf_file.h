// An ELF image together with the memory that holds it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/elf/elf_view.h"
#include "support/mapped_file.h"

namespace hotlens {

class ElfFile {
 public:
  // These return null for anything that is not little-endian ELF.
  static std::shared_ptr<const ElfFile> map(const File& file);
  static std::shared_ptr<const ElfFile> from_memory(std::string name, std::string image);

  const std::string& path() const { return path_; }
  const ElfView& view() const { return view_; }
  const BuildId& build_id() const { return build_id_; }

  // Null for an image in memory.
  const MappedFile* mapping() const { return mapping_ ? &*mapping_ : nullptr; }

  bool has_dwarf() const;
  bool has_symbol_table() const { return !view_.section_bytes(".symtab").empty(); }

 private:
  bool parse(Bytes image);

  std::string path_;
  std::optional<MappedFile> mapping_;
  std::string image_;
  ElfView view_;
  BuildId build_id_;
};

using ElfFilePointer = std::shared_ptr<const ElfFile>;

}  // namespace hotlens
