#include "symbols/elf_file.h"

#include "support/error.h"

namespace hotlens {

ElfFilePointer ElfFile::map(const File& file) {
  auto result = std::make_shared<ElfFile>();
  result->path_ = file.name();

  try {
    return result->parse(result->mapping_.emplace(file).bytes()) ? result : nullptr;
  } catch (const Error&) {
    return nullptr;  // Files in /sys look regular, but cannot be mapped.
  }
}

ElfFilePointer ElfFile::from_memory(std::string name, std::string image) {
  auto result = std::make_shared<ElfFile>();
  result->path_ = std::move(name);
  result->image_ = std::move(image);

  return result->parse(as_bytes(result->image_)) ? result : nullptr;
}

bool ElfFile::parse(Bytes image) {
  auto view = ElfView::parse(image);
  if (!view) {
    return false;
  }

  view_ = std::move(*view);
  build_id_ = view_.build_id();
  return true;
}

bool ElfFile::has_dwarf() const {
  return !view_.section_bytes(".debug_info").empty() ||
         !view_.section_bytes(".zdebug_info").empty();
}

}  // namespace hotlens
