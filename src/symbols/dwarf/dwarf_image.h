// The DWARF sections of a debug file, unpacked once and shared by all threads.
#pragma once

#include <deque>
#include <memory>

#include "support/lazy.h"
#include "symbols/compressed_sections.h"
#include "symbols/file_search.h"

namespace hotlens {

class DwarfImage {
 public:
  DwarfImage(ElfFilePointer file, const SearchContext& context);

  const ElfFile& file() const { return *file_; }

  // The file that dwz moved shared entries to. If one is needed but missing, no name can be read.
  const DwarfImage* supplement() const { return supplement_.get(); }
  bool lacks_supplement() const { return lacks_supplement_; }
  const Attempts& supplement_attempts() const { return supplement_attempts_; }

  // Whether naming code needs the section. Variable locations, the largest, are never unpacked.
  static bool is_needed(std::string_view section_name, bool with_lines);

  // Unpacks the section on first use. Empty if it is damaged.
  Bytes section(size_t index) const;

  // Unpacks all needed sections ahead of their use.
  void unpack(bool with_lines) const;

 private:
  explicit DwarfImage(ElfFilePointer file);

  ElfFilePointer file_;
  std::deque<Lazy<SectionContent>> sections_;
  std::unique_ptr<DwarfImage> supplement_;
  bool lacks_supplement_ = false;
  Attempts supplement_attempts_;
};

}  // namespace hotlens
