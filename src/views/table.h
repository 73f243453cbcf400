// All rows of one table of a scene, of which the page gets a few at a time.
#pragma once

#include "analysis/cost_table.h"
#include "analysis/diff/comparison.h"
#include "views/answer.h"

namespace hotlens::views {

class Table {
 public:
  // `by` is as for `report`.
  Table(const Stage& stage, const Scene& scene, std::string by);

  size_t size() const { return costs_.rows.size(); }
  const CostTable& costs() const { return costs_; }
  const std::string& name(size_t row) const { return label(row).name; }
  std::string detail(size_t row) const;

  Json describe(size_t row) const;

 private:
  const Label& label(size_t row) const { return costs_.labels[costs_.rows[row].label]; }

  void compare_parts();
  std::optional<Key> function_of(size_t row) const;
  void add_steps(size_t row, Json& fields) const;

  const Stage& stage_;
  const Scene& scene_;
  std::string by_;
  CostTable costs_{{}, 0};
  std::vector<diff::Comparison::Row> changes_;
  std::vector<size_t> compared_runs_;  // Those of the setup, by the runs of the comparison.
  bool is_judged_ = false;
};

}  // namespace hotlens::views
