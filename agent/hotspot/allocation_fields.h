// Where a thread keeps its allocation buffer (TLAB) and its count of allocated bytes.
#pragma once

#include "agent/hotspot/layout.h"

namespace hotlens::agent {

// All are offsets in a Thread.
struct AllocationFields {
  static std::optional<AllocationFields> find(const VmStructs& structs);

  Fact allocated_bytes;  // Without those in the current buffer.
  Fact start, top, end;
  Fact desired_words;
  Fact refill_waste_limit, number_of_refills;
};

}  // namespace hotlens::agent
