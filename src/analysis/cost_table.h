// The result of a query: labelled rows with self and total costs. A tree is rows with depths.
#pragma once

#include <vector>

#include "analysis/frame_keys.h"

namespace hotlens {

enum class SortOrder { self, total };

struct CostTable {
  struct Row {
    Key label = 0;
    uint32_t depth = 0;
  };

  CostTable(std::vector<Label> all_labels, size_t columns)
      : labels(std::move(all_labels)), self(0, columns), total(0, columns) {}

  void add_row(Row row, CostRow self_costs, CostRow total_costs) {
    rows.push_back(row);
    self.append(self_costs);
    total.append(total_costs);
  }

  // What a row's ratios, such as instructions per cycle, are taken from.
  CostRow ratio_costs(size_t row) const { return has_self && !is_tree ? self[row] : total[row]; }

  std::vector<Label> labels;
  std::vector<Row> rows;
  CostMatrix self;
  CostMatrix total;
  bool has_self = true;
  bool has_total = true;
  bool is_tree = false;
};

// Whether the left costs come before the right: by the first event, then by the next.
bool costs_more(CostRow left, CostRow right);

// Makes a row of each label that has samples, the costliest first. The matrices go by label.
CostTable make_sorted_table(std::vector<Label> labels, const CostMatrix& self,
                            const CostMatrix& total, SortOrder order);

}  // namespace hotlens
