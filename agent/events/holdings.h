// A bounded table of sampled allocations that have not been freed.
#pragma once

#include <map>
#include <random>
#include <vector>

#include "agent/storage/sample_log.h"

namespace hotlens::agent {

struct Holding {
  Sample sample;
  uint32_t generation = 0;  // Of the sample's ids.
  uint64_t serial = 0;      // The parts of a mapping share it.
  uint64_t size = 0;
  double scale = 1;

  // For a Java object: the counts at its allocation.
  uint32_t pauses = 0;
  uint32_t collections = 0;

  double bytes() const { return scale * static_cast<double>(size); }
};

// By the address of the memory, or of the weak reference.
using Holdings = std::map<uint64_t, Holding>;

// Chooses holdings to drop, so that about `target` are left, and scales up the others. The expected
// bytes of each stay the same, and the heaviest are kept as they are.
std::vector<uint64_t> thin_out(Holdings& holdings, size_t target, std::mt19937_64& random);

}  // namespace hotlens::agent
