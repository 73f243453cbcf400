// The table of a comparison, with the verdict on each row.
#include <cmath>

#include "analysis/diff/comparison.h"
#include "analysis/flat_tables.h"
#include "views/table.h"

namespace hotlens::views {
namespace {

struct ComparedParts {
  diff::Comparison comparison;
  std::vector<size_t> runs;  // Those of the setup, by the runs of the comparison.
  bool is_judged = false;
};

// Where the filters leave one side empty, as for a new function, the other is compared with itself.
// That gives its rows, but no verdicts.
ComparedParts compare_parts(const Stage& stage, const Scene& scene, const std::string& by) {
  diff::check_comparable_field(by);
  ComparedParts compared;
  compared.is_judged = scene.columns()[0].runs != 0 && scene.columns()[1].runs != 0;

  std::vector<diff::Run> runs;
  for (const Scene::Part& part : scene.parts()) {
    for (const diff::Side side : {diff::Side::before, diff::Side::after}) {
      if (part.has_samples() && (side == part.side || !compared.is_judged)) {
        runs.push_back({side, &part.selection, 0, part.time});
        compared.runs.push_back(part.run);
      }
    }
  }

  if (!runs.empty()) {
    diff::ComparisonOptions options = stage.setup().comparison;
    options.by = by;
    compared.comparison = diff::compare(runs, options);
  }
  return compared;
}

// As the scene's columns have them: after and before, each as a part of the sum of its runs.
std::vector<Cost> costs_of(const diff::Change& change, const std::vector<Column>& columns) {
  const auto cost = [](uint64_t samples, double share, const Column& column) {
    const uint64_t weight = std::llround(share * static_cast<double>(column.total.weight));
    return column.runs != 0 ? Cost{samples, weight} : Cost();
  };
  return {cost(change.samples_after, change.share.after, columns[0]),
          cost(change.samples_before, change.share.before, columns[1])};
}

CostTable tabulate(const diff::Comparison& comparison, const std::vector<Column>& columns) {
  CostTable costs({}, columns.size());
  costs.has_total = comparison.has_totals || comparison.rows.empty();

  for (const diff::Comparison::Row& row : comparison.rows) {
    costs.add_row({static_cast<Key>(costs.labels.size())}, costs_of(row.self, columns),
                  costs_of(row.total, columns));
    costs.labels.push_back({row.subject.name});
  }
  return costs;
}

Json describe_difference(const diff::Difference& difference) {
  return {
      {"before", difference.before}, {"after", difference.after}, {"margin", difference.margin()}};
}

Json describe_change(const diff::Change& change) {
  return {{"share", describe_difference(change.share)},
          {"cost", describe_difference(change.cost)},
          {"verdict", diff::verdict_name(change.verdict)}};
}

class ComparisonTable final : public Table {
 public:
  ComparisonTable(const Stage& stage, const Scene& scene, const std::string& subject,
                  ComparedParts compared)
      : Table(stage.catalog(), subject, tabulate(compared.comparison, scene.columns())),
        compared_(std::move(compared)) {}

  std::string detail(size_t row) const override { return change(row).subject.module; }

 private:
  const diff::Comparison::Row& change(size_t row) const { return compared_.comparison.rows[row]; }

  // Empty for a row that stands for several entries of the catalog.
  std::optional<Key> function_of(size_t row) const override {
    if (by() != "function") {
      return std::nullopt;
    }

    std::optional<Key> found;
    for (const auto [part, function] : change(row).subject.members) {
      const Key key = catalog().key_of(compared_.runs[part], function);
      if (found.value_or(key) != key) {
        return std::nullopt;
      }
      found = key;
    }
    return found;
  }

  void add_fields(size_t row, Json& fields) const override {
    if (compared_.is_judged) {
      fields["selfChange"] = describe_change(change(row).self);
      fields["totalChange"] = describe_change(change(row).total);
    }

    if (by() == "module") {
      fields["steps"] = steps_for_module(name(row));
    } else if (by().starts_with(label_prefix)) {
      fields["steps"] = steps_for_label(row, !change(row).subject.members.empty());
    }
  }

  ComparedParts compared_;
};

}  // namespace

std::shared_ptr<const Table> make_comparison_table(const Stage& stage, const Scene& scene,
                                                   const std::string& by) {
  return std::make_shared<const ComparisonTable>(stage, scene, by, compare_parts(stage, scene, by));
}

}  // namespace hotlens::views
