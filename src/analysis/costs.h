// The numbers of a query: for each row, one cost per event.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hotlens {

struct Cost {
  uint64_t samples = 0;
  uint64_t weight = 0;  // In the event's unit.

  Cost& operator+=(const Cost& other) {
    samples += other.samples;
    weight += other.weight;
    return *this;
  }

  // Shares go by weight, since the period of an event changes as the kernel holds its rate.
  double share_of(const Cost& whole) const {
    if (whole.weight != 0) {
      return static_cast<double>(weight) / whole.weight;
    }
    return whole.samples != 0 ? static_cast<double>(samples) / whole.samples : 0;
  }
};

using CostRow = std::span<const Cost>;

class CostMatrix {
 public:
  CostMatrix(size_t rows, size_t columns) : columns_(columns), costs_(rows * columns) {}

  size_t columns() const { return columns_; }
  CostRow operator[](size_t row) const { return {costs_.data() + row * columns_, columns_}; }
  Cost& at(size_t row, size_t column) { return costs_[row * columns_ + column]; }

  void add(size_t row, CostRow costs) {
    for (size_t column = 0; column < columns_; ++column) {
      at(row, column) += costs[column];
    }
  }

  // Wraps around below zero, for a sum that is to be added afterwards.
  void subtract(size_t row, CostRow costs) {
    for (size_t column = 0; column < columns_; ++column) {
      at(row, column) += {-costs[column].samples, -costs[column].weight};
    }
  }

  void append(CostRow costs) { costs_.insert(costs_.end(), costs.begin(), costs.end()); }

 private:
  size_t columns_;
  std::vector<Cost> costs_;
};

inline std::vector<Cost> copy_of(CostRow costs) {
  return {costs.begin(), costs.end()};
}

inline void add_to(std::vector<Cost>& sums, CostRow costs) {
  for (size_t column = 0; column < sums.size(); ++column) {
    sums[column] += costs[column];
  }
}

inline bool has_samples(CostRow costs) {
  for (const Cost& cost : costs) {
    if (cost.samples != 0) {
      return true;
    }
  }
  return false;
}

}  // namespace hotlens
