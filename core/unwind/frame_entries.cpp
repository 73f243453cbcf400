#include "core/unwind/frame_entries.h"

#include <dwarf.h>

namespace hotlens {
namespace {

struct EntryHeader {
  ByteCursor body;  // Positioned after the id, and limited to the entry.
  bool is_common = false;
  uint64_t common_offset = 0;
};

EntryHeader read_header(const FrameSection& section, uint64_t offset) {
  ByteCursor cursor(section.bytes, offset);
  uint64_t length = cursor.read<uint32_t>();
  const bool is_64_bit = length == UINT32_MAX;
  if (is_64_bit) {
    length = cursor.read<uint64_t>();
  }

  const uint64_t id_offset = cursor.position();
  cursor.skip(length);
  ByteCursor body(section.bytes.first(cursor.position()), cursor.ok() ? id_offset : UINT64_MAX);

  if (!section.is_debug_frame) {
    const uint64_t distance = body.read<uint32_t>();
    return {body, distance == 0, id_offset - distance};
  }

  const uint64_t id = is_64_bit ? body.read<uint64_t>() : body.read<uint32_t>();
  return {body, id == (is_64_bit ? UINT64_MAX : UINT32_MAX), id};
}

uint64_t read_encoded_value(ByteCursor& cursor, uint8_t encoding) {
  switch (encoding & 0x0f) {
    case DW_EH_PE_absptr:
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
      return cursor.read<uint64_t>();
    case DW_EH_PE_udata4:
      return cursor.read<uint32_t>();
    case DW_EH_PE_sdata4:
      return cursor.read<int32_t>();
    case DW_EH_PE_udata2:
      return cursor.read<uint16_t>();
    case DW_EH_PE_sdata2:
      return cursor.read<int16_t>();
    case DW_EH_PE_uleb128:
      return cursor.read_uleb128();
    case DW_EH_PE_sleb128:
      return cursor.read_sleb128();
    default:
      cursor.fail();
      return 0;
  }
}

// An unknown letter ends the list: its data has an unknown size.
void read_augmentation(std::string_view letters, ByteCursor data, CommonEntry& common) {
  for (const char letter : letters) {
    if (letter == 'R') {
      common.pointer_encoding = data.read<uint8_t>();
    } else if (letter == 'P') {
      read_encoded_value(data, data.read<uint8_t>());
    } else if (letter == 'L') {
      data.skip(1);
    } else if (letter == 'S') {
      common.is_signal_frame = true;
    } else if (letter != 'B' && letter != 'G') {
      return;
    }
  }
}

std::optional<CommonEntry> read_common_entry(const FrameSection& section, uint64_t offset) {
  EntryHeader header = read_header(section, offset);
  ByteCursor& cursor = header.body;
  const auto version = cursor.read<uint8_t>();
  const std::string_view augmentation = cursor.read_c_string();
  if (version >= 4) {
    cursor.skip(2);  // The sizes of addresses and of segment selectors.
  }

  CommonEntry common;
  common.code_alignment = cursor.read_uleb128();
  common.data_alignment = cursor.read_sleb128();
  common.return_address_register = version == 1 ? cursor.read<uint8_t>() : cursor.read_uleb128();
  common.has_augmentation_data = augmentation.starts_with('z');

  if (common.has_augmentation_data) {
    const Bytes data = cursor.take(cursor.read_uleb128());
    read_augmentation(augmentation.substr(1), ByteCursor(data), common);
  } else {
    read_augmentation(augmentation, ByteCursor({}), common);
  }

  common.instructions = cursor.rest();
  return header.is_common && cursor.ok() ? std::optional(common) : std::nullopt;
}

}  // namespace

uint64_t read_encoded_pointer(ByteCursor& cursor, uint8_t encoding, ElfAddress base) {
  const ElfAddress field = base + cursor.position();
  const uint64_t value = read_encoded_value(cursor, encoding);

  switch (encoding & 0xf0) {
    case DW_EH_PE_absptr:
      return value;
    case DW_EH_PE_pcrel:
      return field.value + value;
    case DW_EH_PE_datarel:
      return base.value + value;
    default:
      cursor.fail();
      return 0;
  }
}

std::optional<FrameEntry> read_frame_entry(const FrameSection& section, uint64_t offset) {
  EntryHeader header = read_header(section, offset);
  ByteCursor& cursor = header.body;
  if (header.is_common || !cursor.ok()) {
    return std::nullopt;
  }

  const auto common = read_common_entry(section, header.common_offset);
  if (!common) {
    return std::nullopt;
  }

  const ElfAddress start{read_encoded_pointer(cursor, common->pointer_encoding, section.address)};
  const ElfAddress end = start + read_encoded_value(cursor, common->pointer_encoding);
  if (common->has_augmentation_data) {
    cursor.skip(cursor.read_uleb128());
  }

  if (!cursor.ok() || end <= start) {
    return std::nullopt;
  }
  return FrameEntry{*common, {start, end}, cursor.rest()};
}

uint64_t next_entry_offset(const FrameSection& section, uint64_t offset) {
  const ByteCursor body = read_header(section, offset).body;
  return body.position() + body.remaining();
}

}  // namespace hotlens
