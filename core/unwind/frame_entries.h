// Parses the entries of .eh_frame and .debug_frame (LSB core, section 10.6; DWARF 5,
// section 6.4.1).
#pragma once

#include <optional>

#include "core/addresses.h"
#include "core/byte_cursor.h"

namespace hotlens {

struct FrameSection {
  Bytes bytes;
  ElfAddress address;  // Of the first byte; .eh_frame's pointers are relative to it.
  bool is_debug_frame = false;
};

// What the functions of one CIE have in common.
struct CommonEntry {
  uint64_t code_alignment = 0;
  int64_t data_alignment = 0;
  uint64_t return_address_register = 0;
  uint8_t pointer_encoding = 0;
  bool has_augmentation_data = false;
  bool is_signal_frame = false;
  Bytes instructions;
};

// An FDE: one contiguous piece of a function.
struct FrameEntry {
  CommonEntry common;
  ElfRange range;
  Bytes instructions;
};

// Empty for a CIE and for an entry that is damaged.
std::optional<FrameEntry> read_frame_entry(const FrameSection& section, uint64_t offset);

// The offset of the entry after the one at `offset`, which may be the end of the section.
uint64_t next_entry_offset(const FrameSection& section, uint64_t offset);

// Reads a pointer in a DW_EH_PE encoding. `base` is the address of the cursor's first byte.
uint64_t read_encoded_pointer(ByteCursor& cursor, uint8_t encoding, ElfAddress base);

}  // namespace hotlens
