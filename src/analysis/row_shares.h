// Shares a pass over many samples out among threads.
#pragma once

#include <algorithm>
#include <vector>

#include "support/worker_pool.h"

namespace hotlens {

struct RowRange {
  size_t first = 0;
  size_t end = 0;
};

// Each thread calls add(rows, sums) with `size` sums of its own. Returns the sums of them all.
template <typename Sum, typename Add>
std::vector<Sum> sum_in_shares(RowRange rows, unsigned most_threads, size_t size, Add add) {
  // A thread must be worth its start, and its own sums.
  const size_t least_rows = std::max<size_t>(500'000, 4 * size);
  const size_t count = rows.end - std::min(rows.first, rows.end);
  const size_t shares = std::clamp<size_t>(count / least_rows, 1, most_threads);

  std::vector<std::vector<Sum>> sums(shares);
  WorkerPool(shares).for_each(shares, [&](size_t share) {
    sums[share].resize(size);
    add(RowRange{rows.first + count * share / shares, rows.first + count * (share + 1) / shares},
        sums[share].data());
  });

  for (size_t share = 1; share < shares; ++share) {
    for (size_t index = 0; index < size; ++index) {
      sums.front()[index] += sums[share][index];
    }
  }
  return std::move(sums.front());
}

}  // namespace hotlens
