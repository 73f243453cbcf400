// All rows of one table of a scene, of which the page gets a few at a time.
#pragma once

#include "analysis/cost_table.h"
#include "views/answer.h"

namespace hotlens::views {

class Table {
 public:
  Table(const Table&) = delete;
  virtual ~Table() = default;

  size_t size() const { return costs_.rows.size(); }
  const CostTable& costs() const { return costs_; }
  const std::string& name(size_t row) const { return label(row).name; }
  virtual std::string detail(size_t row) const = 0;

  Json describe(size_t row) const;

 protected:
  Table(const Catalog& catalog, std::string by, CostTable costs)
      : catalog_(catalog), by_(std::move(by)), costs_(std::move(costs)) {}

  const Catalog& catalog() const { return catalog_; }
  const std::string& by() const { return by_; }
  const Label& label(size_t row) const { return costs_.labels[costs_.rows[row].label]; }

  // The filters that keep only a row, or drop it. The page makes those of functions itself.
  static Json steps_for_module(std::string_view module);
  Json steps_for_label(size_t row, bool has_value) const;

 private:
  virtual std::optional<Key> function_of(size_t row) const = 0;
  virtual void add_fields(size_t row, Json& fields) const = 0;

  const Catalog& catalog_;
  std::string by_;
  CostTable costs_;
};

// `by` is as for `report`, or for `diff`. The first is for a scene that compares nothing.
std::shared_ptr<const Table> make_run_table(const Stage& stage, const Scene& scene,
                                            const std::string& by);
std::shared_ptr<const Table> make_comparison_table(const Stage& stage, const Scene& scene,
                                                   const std::string& by);

}  // namespace hotlens::views
