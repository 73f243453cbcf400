// Finds the call-frame entry for an address, in .eh_frame or .debug_frame.
#pragma once

#include <optional>
#include <vector>

#include "core/elf/elf_view.h"
#include "core/unwind/frame_entries.h"

namespace hotlens {

class FrameTable {
 public:
  FrameTable() = default;

  // Indexes a section that comes without a search table.
  explicit FrameTable(const FrameSection& section);

  // Uses the linker's search table in .eh_frame_hdr where there is one.
  static FrameTable from_eh_frame(const ElfView& file);

  const FrameSection& section() const { return section_; }
  std::optional<FrameEntry> find(ElfAddress address) const;

  // The end of the entry that holds the address, or else the start of the next entry.
  ElfAddress next_boundary(ElfAddress address) const;

 private:
  struct IndexEntry {
    ElfAddress start;
    uint64_t offset;
  };

  bool use_search_table(const ElfView& file);

  size_t size() const;
  IndexEntry at(size_t index) const;
  size_t count_starting_by(ElfAddress address) const;

  FrameSection section_;
  std::vector<IndexEntry> index_;
  Bytes search_table_;
  ElfAddress search_table_base_;
};

}  // namespace hotlens
