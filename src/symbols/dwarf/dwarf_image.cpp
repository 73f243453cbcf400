#include "symbols/dwarf/dwarf_image.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <array>

#include "symbols/debug_file_search.h"
#include "symbols/derived_cache.h"

namespace hotlens {
namespace {

constexpr std::array<std::string_view, 9> always_needed = {
    "info", "abbrev", "str", "line_str", "str_offsets", "addr", "ranges", "rnglists", "aranges",
};

// A smaller section is unpacked in a few milliseconds.
constexpr size_t least_cached_packed_size = 1 << 20;

// Any file may claim a build id, and dwz changes sections but not the id. So an entry belongs to
// one state of one file, which is far cheaper to tell than all of its content.
std::string cache_name_of(const FileStatus& file, const ElfSection& section) {
  const Bytes tail = section.bytes.last(64 << 10);

  return fmt::format("section-{}-{}-{}-{}-{:x}", file.device, file.inode,
                     file.changed.time_since_epoch().count(), section.bytes.size(),
                     XXH3_64bits(tail.data(), tail.size()));
}

SectionContent read_through_cache(const ElfFile& file, const ElfSection& section) {
  if (!is_compressed(section) || section.bytes.size() < least_cached_packed_size ||
      file.mapping() == nullptr) {
    return read_section(file.view(), section);
  }

  const std::string name = cache_name_of(file.mapping()->status(), section);
  if (std::optional<Derived> cached = find_derived(file.build_id(), name)) {
    return {cached->bytes, std::move(cached->storage)};
  }

  SectionContent content = read_section(file.view(), section);
  if (!content.bytes.empty()) {
    keep_derived(file.build_id(), name, content.bytes);
  }
  return content;
}

}  // namespace

DwarfImage::DwarfImage(ElfFilePointer file)
    : file_(std::move(file)), sections_(file_->view().sections().size()) {}

DwarfImage::DwarfImage(ElfFilePointer file, const SearchContext& context)
    : DwarfImage(std::move(file)) {
  if (file_->view().find_section(".gnu_debugaltlink") == nullptr &&
      file_->view().find_section(".debug_sup") == nullptr) {
    return;
  }

  FoundFile found = find_supplementary_file(*file_, context);
  supplement_attempts_ = std::move(found.attempts);
  lacks_supplement_ = found.file == nullptr;
  if (found.file) {
    supplement_.reset(
        new DwarfImage(std::move(found.file)));  // NOLINT(modernize-make-unique): private
  }
}

bool DwarfImage::is_needed(std::string_view section_name, bool with_lines) {
  if (!section_name.starts_with(".debug_") && !section_name.starts_with(".zdebug_")) {
    return false;
  }

  const std::string_view content = section_name.substr(section_name.find('_') + 1);
  return (with_lines && content == "line") ||
         std::ranges::find(always_needed, content) != always_needed.end();
}

Bytes DwarfImage::section(size_t index) const {
  const ElfSection& section = file_->view().sections()[index];
  return sections_[index].get([&] { return read_through_cache(*file_, section); }).bytes;
}

void DwarfImage::unpack(bool with_lines) const {
  for (size_t index = 0; index < sections_.size(); ++index) {
    if (is_needed(file_->view().sections()[index].name, with_lines)) {
      section(index);
    }
  }

  if (supplement_) {
    supplement_->unpack(with_lines);
  }
}

}  // namespace hotlens
