#include "core/unwind/frame_table.h"

#include <dwarf.h>
#include <elf.h>

#include <algorithm>

namespace hotlens {
namespace {

// Both fields are relative to the start of .eh_frame_hdr.
struct SearchTableEntry {
  int32_t start;
  int32_t frame_entry;
};

}  // namespace

FrameTable::FrameTable(const FrameSection& section) : section_(section) {
  for (uint64_t offset = 0; offset < section.bytes.size();
       offset = next_entry_offset(section, offset)) {
    // Entries of code that the linker discarded start at zero.
    const auto entry = read_frame_entry(section, offset);
    if (entry && entry->range.start.value != 0) {
      index_.push_back({entry->range.start, offset});
    }
  }

  std::ranges::stable_sort(index_, {}, &IndexEntry::start);
}

FrameTable FrameTable::from_eh_frame(const ElfView& file) {
  FrameTable table;
  if (file.architecture() == Architecture::other || table.use_search_table(file)) {
    return table;
  }

  const ElfSection* section = file.find_section(".eh_frame");
  return section != nullptr ? FrameTable({section->bytes, section->range.start}) : FrameTable();
}

bool FrameTable::use_search_table(const ElfView& file) {
  const ElfSegment* header = file.find_segment(PT_GNU_EH_FRAME);
  if (header == nullptr) {
    return false;
  }

  ByteCursor cursor(header->bytes);
  const auto version = cursor.read<uint8_t>();
  const auto pointer_encoding = cursor.read<uint8_t>();
  const auto count_encoding = cursor.read<uint8_t>();
  const auto table_encoding = cursor.read<uint8_t>();

  search_table_base_ = header->range.start;
  section_.address = {read_encoded_pointer(cursor, pointer_encoding, search_table_base_)};
  section_.bytes = file.bytes_at(section_.address);

  const uint64_t count = read_encoded_pointer(cursor, count_encoding, search_table_base_);
  search_table_ = cursor.take_array(count, sizeof(SearchTableEntry));
  return version == 1 && table_encoding == (DW_EH_PE_datarel | DW_EH_PE_sdata4) && size() != 0;
}

size_t FrameTable::size() const {
  return search_table_.empty() ? index_.size() : search_table_.size() / sizeof(SearchTableEntry);
}

FrameTable::IndexEntry FrameTable::at(size_t index) const {
  if (search_table_.empty()) {
    return index_[index];
  }

  const auto entry = load<SearchTableEntry>(&search_table_[index * sizeof(SearchTableEntry)]);
  return {search_table_base_ + entry.start,
          search_table_base_ + entry.frame_entry - section_.address};
}

size_t FrameTable::count_starting_by(ElfAddress address) const {
  size_t low = 0;
  size_t high = size();

  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (at(middle).start <= address) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

std::optional<FrameEntry> FrameTable::find(ElfAddress address) const {
  const size_t count = count_starting_by(address);
  if (count == 0) {
    return std::nullopt;
  }

  const auto entry = read_frame_entry(section_, at(count - 1).offset);
  return entry && entry->range.contains(address) ? entry : std::nullopt;
}

ElfAddress FrameTable::next_boundary(ElfAddress address) const {
  if (const auto entry = find(address)) {
    return entry->range.end;
  }

  const size_t next = count_starting_by(address);
  return next < size() ? at(next).start : ElfAddress{UINT64_MAX};
}

}  // namespace hotlens
