// The page's numbers come in columns: one for each event with the chosen one first, or in a
// comparison the side after and then the side before.
#pragma once

#include "analysis/diff/run.h"

namespace hotlens::views {

// One run seen through the filters.
struct ScenePart {
  size_t run = 0;
  diff::Side side = diff::Side::after;
  std::optional<TimeRange> time;
  Selection selection;

  Cost total() const { return selection.measures().front().total; }
  bool has_samples() const { return total().weight != 0; }
};

struct Column {
  std::string name;
  Unit unit = Unit::count;
  Cost total;
  uint32_t runs = 0;  // Those with samples.

  // Turns a weight into the unit, for one run or one second.
  double amount_per_weight = 1;
  bool is_per_second = false;
};

Column column_of(const Measure& measure);
std::vector<Column> columns_of(std::span<const ScenePart> parts, bool compares_per_second);

// As for `diff`, a side's shares are the mean of those of its runs. So the weights of each are
// scaled to one total.
double weight_scale_of(const ScenePart& part, std::span<const ScenePart> parts);

}  // namespace hotlens::views
