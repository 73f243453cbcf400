#include "core/build_id.h"

#include <elf.h>

namespace hotlens {
namespace {

constexpr size_t bytes_kept_by_perf = 20;

void align(ByteCursor& cursor, uint64_t alignment) {
  cursor.skip(-cursor.position() % alignment);
}

}  // namespace

BuildId::BuildId(Bytes bytes) : bytes_(as_text(bytes)) {
  // perf writes zeros for a file whose id it could not read.
  if (bytes_.find_first_not_of('\0') == std::string::npos) {
    bytes_.clear();
  }
}

BuildId BuildId::from_notes(Bytes notes, uint64_t alignment) {
  ByteCursor cursor(notes);

  while (!cursor.at_end()) {
    const auto header = cursor.read<Elf64_Nhdr>();
    const std::string_view owner = text_before_nul(cursor.take(header.n_namesz));
    align(cursor, alignment);

    const Bytes content = cursor.take(header.n_descsz);
    if (header.n_type == NT_GNU_BUILD_ID && owner == "GNU") {
      return BuildId(content);
    }
    align(cursor, alignment);
  }

  return {};
}

std::string BuildId::hex() const {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;

  for (const uint8_t byte : bytes()) {
    text += digits[byte >> 4];
    text += digits[byte & 15];
  }
  return text;
}

bool BuildId::matches(const BuildId& other) const {
  std::string left = bytes_;
  std::string right = other.bytes_;
  left.resize(bytes_kept_by_perf);
  right.resize(bytes_kept_by_perf);

  return !empty() && left == right;
}

}  // namespace hotlens
