#include "symbols/dwarf/line_header.h"

#include <dwarf.h>

namespace hotlens {
namespace {

struct Column {
  uint64_t content;
  uint64_t form;
};

// The forms that section 6.2.4.1 allows. Each takes at least one byte.
void skip_value(ByteCursor& cursor, uint64_t form, size_t offset_size) {
  switch (form) {
    case DW_FORM_string:
      cursor.read_c_string();
      return;
    case DW_FORM_udata:
    case DW_FORM_strx:
      cursor.read_uleb128();
      return;
    case DW_FORM_block:
      return cursor.skip(cursor.read_uleb128());
    case DW_FORM_line_strp:
    case DW_FORM_strp:
    case DW_FORM_strp_sup:
    case DW_FORM_GNU_strp_alt:
      return cursor.skip(offset_size);
    case DW_FORM_strx1:
    case DW_FORM_strx2:
    case DW_FORM_strx3:
    case DW_FORM_strx4:
      return cursor.skip(form - DW_FORM_strx1 + 1);
    case DW_FORM_data1:
      return cursor.skip(1);
    case DW_FORM_data2:
      return cursor.skip(2);
    case DW_FORM_data4:
      return cursor.skip(4);
    case DW_FORM_data8:
      return cursor.skip(8);
    case DW_FORM_data16:
      return cursor.skip(16);
    default:
      return cursor.fail();
  }
}

// Reads the list of directories, or that of files.
std::vector<Md5> read_entries(ByteCursor& cursor, size_t offset_size) {
  std::vector<Column> columns(cursor.read<uint8_t>());
  for (Column& column : columns) {
    column.content = cursor.read_uleb128();
    column.form = cursor.read_uleb128();
  }

  std::vector<Md5> checksums;
  for (uint64_t left = cursor.read_uleb128(); left > 0 && cursor.ok() && !columns.empty(); --left) {
    for (const Column& column : columns) {
      if (column.content == DW_LNCT_MD5 && column.form == DW_FORM_data16) {
        checksums.push_back(cursor.read<Md5>());
      } else {
        skip_value(cursor, column.form, offset_size);
      }
    }
  }
  return checksums;
}

}  // namespace

std::vector<Md5> read_line_header_checksums(Bytes table) {
  ByteCursor cursor(table);
  const size_t offset_size = cursor.read<uint32_t>() == UINT32_MAX ? 8 : 4;
  cursor.skip(offset_size == 8 ? 8 : 0);
  if (cursor.read<uint16_t>() != 5) {
    return {};
  }

  // Two sizes, the header's length, and five parameters of the line program.
  cursor.skip(2 + offset_size + 5);
  const auto opcode_base = cursor.read<uint8_t>();
  cursor.skip(opcode_base - 1);

  read_entries(cursor, offset_size);
  std::vector<Md5> checksums = read_entries(cursor, offset_size);
  return cursor.ok() ? checksums : std::vector<Md5>();
}

}  // namespace hotlens
