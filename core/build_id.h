// The identifier that a linker gives to one build of a binary.
#pragma once

#include <string>

#include "core/byte_cursor.h"

namespace hotlens {

class BuildId {
 public:
  BuildId() = default;
  explicit BuildId(Bytes bytes);

  // Finds the GNU build id in a series of ELF notes. Empty if there is none.
  static BuildId from_notes(Bytes notes, uint64_t alignment = 4);

  bool empty() const { return bytes_.empty(); }
  Bytes bytes() const { return as_bytes(bytes_); }
  std::string hex() const;

  // perf keeps at most 20 bytes of an id, and before 5.10 it padded shorter ones with zeros.
  bool matches(const BuildId& other) const;

  friend bool operator==(const BuildId& left, const BuildId& right) = default;

 private:
  std::string bytes_;
};

}  // namespace hotlens
