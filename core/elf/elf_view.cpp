#include "core/elf/elf_view.h"

#include <elf.h>

#include <algorithm>

#include "core/clamped_range.h"

namespace hotlens {
namespace {

struct Layout32 {
  using Header = Elf32_Ehdr;
  using Section = Elf32_Shdr;
  using Segment = Elf32_Phdr;
};

struct Layout64 {
  using Header = Elf64_Ehdr;
  using Section = Elf64_Shdr;
  using Segment = Elf64_Phdr;
};

template <typename Entry>
std::vector<Entry> read_table(Bytes image, uint64_t offset, uint64_t count) {
  const Bytes bytes = ByteCursor(image, offset).take_array(count, sizeof(Entry));
  if (offset == 0 || bytes.empty()) {
    return {};
  }

  std::vector<Entry> table(count);
  std::memcpy(table.data(), bytes.data(), bytes.size());
  return table;
}

template <typename Layout>
std::vector<ElfSection> read_sections(Bytes image, const typename Layout::Header& header) {
  using Section = typename Layout::Section;

  // Numbers too large for the file header are kept in section zero.
  const auto first = ByteCursor(image, header.e_shoff).read<Section>();
  const uint64_t count = header.e_shnum != 0 ? header.e_shnum : first.sh_size;
  const uint64_t names_index = header.e_shstrndx != SHN_XINDEX ? header.e_shstrndx : first.sh_link;

  const auto table = read_table<Section>(image, header.e_shoff, count);
  Bytes names;
  if (names_index < table.size()) {
    names = slice(image, table[names_index].sh_offset, table[names_index].sh_size);
  }

  std::vector<ElfSection> sections;
  for (const Section& entry : table) {
    const bool has_bytes = entry.sh_type != SHT_NOBITS && entry.sh_type != SHT_NULL;
    sections.push_back({
        .name = text_before_nul(slice_from(names, entry.sh_name)),
        .type = entry.sh_type,
        .link = entry.sh_link,
        .flags = entry.sh_flags,
        .alignment = entry.sh_addralign,
        .entry_size = entry.sh_entsize,
        .offset = {entry.sh_offset},
        .range = clamped_range<ElfAddress>(entry.sh_addr, entry.sh_size),
        .bytes = has_bytes ? slice(image, entry.sh_offset, entry.sh_size) : Bytes(),
    });
  }
  return sections;
}

template <typename Layout>
std::vector<ElfSegment> read_segments(Bytes image, const typename Layout::Header& header) {
  std::vector<ElfSegment> segments;

  for (const auto& entry :
       read_table<typename Layout::Segment>(image, header.e_phoff, header.e_phnum)) {
    segments.push_back({
        .type = entry.p_type,
        .flags = entry.p_flags,
        .alignment = entry.p_align,
        .offset = {entry.p_offset},
        .range = clamped_range<ElfAddress>(entry.p_vaddr, entry.p_memsz),
        .bytes = slice(image, entry.p_offset, entry.p_filesz),
    });
  }
  return segments;
}

template <typename Entry>
ElfSymbol read_symbol(Bytes table, uint64_t index, Bytes names) {
  const auto entry = ByteCursor(table, index * sizeof(Entry)).read<Entry>();

  return {
      .name = text_before_nul(slice_from(names, entry.st_name)),
      .value = entry.st_value,
      .size = entry.st_size,
      .section = entry.st_shndx,
      .type = static_cast<uint8_t>(ELF64_ST_TYPE(entry.st_info)),
      .binding = static_cast<uint8_t>(ELF64_ST_BIND(entry.st_info)),
  };
}

// `Part` is a segment or a section.
template <typename Part>
std::optional<ElfAddress> code_address_in(const std::vector<Part>& parts, FileOffset offset) {
  for (const Part& part : parts) {
    if (offset - part.offset < part.bytes.size() && part.is_code()) {
      return part.range.start + (offset - part.offset);
    }
  }
  return std::nullopt;
}

uint64_t note_alignment(uint64_t declared) {
  return declared == 8 ? 8 : 4;
}

}  // namespace

bool ElfSection::is_code() const {
  return (flags & SHF_EXECINSTR) != 0;
}

bool ElfSegment::is_code() const {
  return type == PT_LOAD && (flags & PF_X) != 0;
}

template <typename Layout>
bool ElfView::read_headers() {
  ByteCursor cursor(image_);
  const auto header = cursor.read<typename Layout::Header>();

  type_ = header.e_type;
  machine_ = header.e_machine;
  entry_point_ = {header.e_entry};
  sections_ = read_sections<Layout>(image_, header);
  segments_ = read_segments<Layout>(image_, header);
  return cursor.ok();
}

std::optional<ElfView> ElfView::parse(Bytes image) {
  if (image.size() < EI_NIDENT || !as_text(image).starts_with(ELFMAG) ||
      image[EI_DATA] != ELFDATA2LSB) {
    return std::nullopt;
  }

  ElfView view;
  view.image_ = image;
  view.is_64_bit_ = image[EI_CLASS] == ELFCLASS64;

  const bool ok = view.is_64_bit_ ? view.read_headers<Layout64>() : view.read_headers<Layout32>();
  return ok ? std::optional(std::move(view)) : std::nullopt;
}

Architecture ElfView::architecture() const {
  if (is_64_bit_ && machine_ == EM_X86_64) {
    return Architecture::x86_64;
  }
  return is_64_bit_ && machine_ == EM_AARCH64 ? Architecture::aarch64 : Architecture::other;
}

BuildId ElfView::build_id() const {
  BuildId found;

  for (const ElfSection& section : sections_) {
    if (found.empty() && section.type == SHT_NOTE) {
      found = BuildId::from_notes(section.bytes, note_alignment(section.alignment));
    }
  }
  for (const ElfSegment& segment : segments_) {
    if (found.empty() && segment.type == PT_NOTE) {
      found = BuildId::from_notes(segment.bytes, note_alignment(segment.alignment));
    }
  }
  return found;
}

const ElfSection* ElfView::find_section(std::string_view name) const {
  const auto found = std::ranges::find(sections_, name, &ElfSection::name);
  return found == sections_.end() ? nullptr : &*found;
}

const ElfSegment* ElfView::find_segment(uint32_t type) const {
  const auto found = std::ranges::find(segments_, type, &ElfSegment::type);
  return found == segments_.end() ? nullptr : &*found;
}

Bytes ElfView::section_bytes(std::string_view name) const {
  const ElfSection* section = find_section(name);
  return section != nullptr ? section->bytes : Bytes();
}

bool ElfView::has_code() const {
  const auto holds_code = [](const auto& part) { return part.is_code() && !part.bytes.empty(); };

  return sections_.empty() ? std::ranges::any_of(segments_, holds_code)
                           : std::ranges::any_of(sections_, holds_code);
}

std::optional<ElfAddress> ElfView::address_of(FileOffset offset) const {
  // The files that `perf inject --jit` writes may have no segments.
  const auto address = code_address_in(segments_, offset);
  return address ? address : code_address_in(sections_, offset);
}

Bytes ElfView::bytes_at(ElfAddress address) const {
  for (const ElfSegment& segment : segments_) {
    if (segment.type == PT_LOAD && segment.range.contains(address)) {
      return slice_from(segment.bytes, address - segment.range.start);
    }
  }
  for (const ElfSection& section : sections_) {
    if ((section.flags & SHF_ALLOC) != 0 && section.range.contains(address)) {
      return slice_from(section.bytes, address - section.range.start);
    }
  }
  return {};
}

uint64_t ElfView::symbol_count(const ElfSection& table) const {
  return table.bytes.size() / (is_64_bit_ ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym));
}

ElfSymbol ElfView::symbol(const ElfSection& table, uint64_t index) const {
  const Bytes names = table.link < sections_.size() ? sections_[table.link].bytes : Bytes();

  return is_64_bit_ ? read_symbol<Elf64_Sym>(table.bytes, index, names)
                    : read_symbol<Elf32_Sym>(table.bytes, index, names);
}

}  // namespace hotlens
