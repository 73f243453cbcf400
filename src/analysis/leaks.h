// Groups the memory that is still held by where it was allocated, and tells which places leak.
#pragma once

#include <array>

#include "analysis/selection.h"

namespace hotlens {

struct HeldMemory {
  // The program's own function that is nearest to the allocation. Empty if there are no frames.
  std::optional<FunctionId> site;
  std::string what;  // The class, or the function that has allocated.
  Cost cost;

  std::string youngest;
  std::string oldest;

  // By the tenth of the recording in which they were allocated. Zero if it does not say.
  std::array<uint64_t, 10> bytes_by_birth = {};

  // What is built at start-up is all old, and what is in use is all young. A leak has survivors
  // from all along.
  bool is_likely_leak() const;
};

// True for `live` and `unfreed`.
bool is_held_memory(const Measure& measure);

// Likely leaks first, then by size.
std::vector<HeldMemory> find_held_memory(const Selection& selection, size_t measure);

}  // namespace hotlens
