#include "symbols/go/value_table.h"

#include <algorithm>

namespace hotlens::go {

ValueTable::ValueTable(Bytes encoded, uint32_t quantum) {
  ByteCursor cursor(encoded);
  uint32_t value = UINT32_MAX;

  // Each row is a change of the value, with its sign in the lowest bit, and a length.
  for (;;) {
    const auto change = static_cast<uint32_t>(cursor.read_uleb128());
    const auto length = static_cast<uint32_t>(cursor.read_uleb128());
    if (!cursor.ok() || (change == 0 && !rows_.empty())) {
      return;
    }

    value += -(change & 1) ^ (change >> 1);
    rows_.push_back({end() + uint64_t{length} * quantum, static_cast<int32_t>(value)});
  }
}

int32_t ValueTable::at(uint64_t offset) const {
  const auto row = std::ranges::upper_bound(rows_, offset, {}, &Row::end);
  return row != rows_.end() ? row->value : -1;
}

}  // namespace hotlens::go
