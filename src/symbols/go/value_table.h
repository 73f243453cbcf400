// One of Go's tables that give a number for each instruction of a function, such as its line
// (golang.org/s/go12symtab).
#pragma once

#include <vector>

#include "core/byte_cursor.h"

namespace hotlens::go {

class ValueTable {
 public:
  // It starts where the one before ends. Offsets count from the start of the function.
  struct Row {
    uint64_t end = 0;
    int32_t value = 0;
  };

  ValueTable() = default;

  // `quantum` is the size that all instructions are a multiple of.
  ValueTable(Bytes encoded, uint32_t quantum);

  const std::vector<Row>& rows() const { return rows_; }
  uint64_t end() const { return rows_.empty() ? 0 : rows_.back().end; }

  // Negative where the table has no value.
  int32_t at(uint64_t offset) const;

 private:
  std::vector<Row> rows_;
};

}  // namespace hotlens::go
