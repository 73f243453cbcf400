#include "analysis/annotation/candidates.h"

#include <algorithm>

#include "analysis/flat_tables.h"

namespace hotlens {

std::vector<Candidate> rank_candidates(const Selection& selection, std::vector<Subject> subjects) {
  const CostTable table = flat_table(CallTree(selection, Grouping::function), SortOrder::self);
  HashMap<FunctionId, size_t> rows;
  for (size_t row = 0; row < table.rows.size(); ++row) {
    if (const auto function = table.labels[table.rows[row].label].function) {
      rows.emplace(*function, row);
    }
  }

  std::vector<Candidate> candidates;
  for (Subject& subject : subjects) {
    const auto row = !subject.id ? rows.end() : rows.find(*subject.id);
    candidates.push_back({std::move(subject)});

    if (row != rows.end()) {
      candidates.back().self = table.self[row->second].front();
      candidates.back().total = table.total[row->second].front();
    }
  }

  std::ranges::stable_sort(candidates, std::greater(), [](const Candidate& candidate) {
    return std::pair(candidate.self.weight, candidate.total.weight);
  });
  return candidates;
}

}  // namespace hotlens
