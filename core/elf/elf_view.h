// A checked view of a little-endian ELF image in memory, 32-bit or 64-bit.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/addresses.h"
#include "core/architecture.h"
#include "core/build_id.h"
#include "core/byte_cursor.h"

namespace hotlens {

struct ElfSection {
  std::string_view name;
  uint32_t type = 0;
  uint32_t link = 0;
  uint64_t flags = 0;
  uint64_t alignment = 0;
  uint64_t entry_size = 0;
  FileOffset offset;
  ElfRange range;
  Bytes bytes;  // Empty if the section has no content in this file.

  bool is_code() const;
};

struct ElfSegment {
  uint32_t type = 0;
  uint32_t flags = 0;
  uint64_t alignment = 0;
  FileOffset offset;
  ElfRange range;
  Bytes bytes;

  bool is_code() const;
};

// One entry of .symtab or .dynsym.
struct ElfSymbol {
  std::string_view name;
  uint64_t value = 0;
  uint64_t size = 0;
  uint32_t section = 0;
  uint8_t type = 0;
  uint8_t binding = 0;
};

class ElfView {
 public:
  // The image must outlive the view. A header table that lies outside the image counts as empty.
  static std::optional<ElfView> parse(Bytes image);

  Bytes image() const { return image_; }
  bool is_64_bit() const { return is_64_bit_; }
  uint16_t type() const { return type_; }
  uint16_t machine() const { return machine_; }
  Architecture architecture() const;
  ElfAddress entry_point() const { return entry_point_; }
  BuildId build_id() const;

  const std::vector<ElfSection>& sections() const { return sections_; }
  const std::vector<ElfSegment>& segments() const { return segments_; }
  const ElfSection* find_section(std::string_view name) const;
  const ElfSegment* find_segment(uint32_t type) const;
  Bytes section_bytes(std::string_view name) const;

  // False for a separate debug file, which keeps the headers of the code but not its bytes.
  bool has_code() const;

  // The address at which a byte of code is loaded. lld and mold put several segments on one page
  // of the file, so the answer comes from the segment that holds the byte, not from the mapping.
  std::optional<ElfAddress> address_of(FileOffset offset) const;

  // The bytes from a loaded address to the end of its segment.
  Bytes bytes_at(ElfAddress address) const;

  uint64_t symbol_count(const ElfSection& table) const;
  ElfSymbol symbol(const ElfSection& table, uint64_t index) const;

 private:
  template <typename Layout>
  bool read_headers();

  Bytes image_;
  bool is_64_bit_ = false;
  uint16_t type_ = 0;
  uint16_t machine_ = 0;
  ElfAddress entry_point_;
  std::vector<ElfSection> sections_;
  std::vector<ElfSegment> segments_;
};

}  // namespace hotlens
