// Finds the rows that have not changed. They show how much longer a run was, or how much slower
// its machine.
#pragma once

#include <cstdint>
#include <vector>

namespace hotlens::diff {

// A row with enough samples on both sides to tell.
struct Witness {
  uint32_t row = 0;
  double log_ratio = 0;  // Of its cost after to its cost before.
  double error = 0;      // The standard error of that, from sampling.
  double share = 0;      // Before.
  bool wanders = false;
};

// Empty only if there are no witnesses.
std::vector<uint32_t> find_steady_rows(std::vector<Witness> witnesses);

}  // namespace hotlens::diff
