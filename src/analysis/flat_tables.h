// Tables with one row for each function, line, thread and so on.
#pragma once

#include "analysis/call_tree.h"
#include "analysis/cost_table.h"

namespace hotlens {

// With a key after it, the word for the rows of that label.
constexpr std::string_view label_prefix = "label:";

// A sample counts once towards a total, however often recursion puts the key on its stack.
CostTable flat_table(const CallTree& tree, SortOrder order);

// The functions that call, or are called by, the chosen ones. `chosen` goes by FunctionId. A row's
// total is the cost of the samples that pass through that call.
CostTable callers_table(const CallTree& tree, const std::vector<bool>& chosen);
CostTable callees_table(const CallTree& tree, const std::vector<bool>& chosen);

// One row for the chosen functions together.
CostTable combined_table(const CallTree& tree, const std::vector<bool>& chosen);

CostTable thread_table(const Selection& selection);
CostTable process_table(const Selection& selection);
CostTable cpu_table(const Selection& selection);

// One row for each value. Samples without the label share a row, the first of the labels.
CostTable label_table(const Selection& selection, std::string_view key);

// One of those four, by its word: `thread`, `process`, `cpu` or `label:KEY`.
bool is_sample_field(std::string_view field);
CostTable field_table(const Selection& selection, std::string_view field);

}  // namespace hotlens
