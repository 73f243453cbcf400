#include "views/table.h"

#include <algorithm>
#include <cmath>

#include "analysis/flat_tables.h"
#include "support/error.h"
#include "support/terminal.h"

namespace hotlens::views {
namespace {

Json describe_difference(const diff::Difference& difference) {
  return {
      {"before", difference.before}, {"after", difference.after}, {"margin", difference.margin()}};
}

Json describe_change(const diff::Change& change) {
  return {{"share", describe_difference(change.share)},
          {"cost", describe_difference(change.cost)},
          {"verdict", diff::verdict_name(change.verdict)}};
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

std::string threads_of_process(const Profile& profile, ProcessId process) {
  std::string list;
  for (ThreadId thread = 0; thread < profile.threads.size(); ++thread) {
    if (profile.threads[thread].process == process) {
      list += fmt::format("{}{}", list.empty() ? "" : ",", thread);
    }
  }
  return list;
}

}  // namespace

Table::Table(const Stage& stage, const Scene& scene, std::string by)
    : stage_(stage), scene_(scene), by_(std::move(by)) {
  const std::optional<Grouping> grouping = grouping_called(by_);

  if (scene_.is_comparison()) {
    compare_parts();
  } else if (grouping == Grouping::function) {
    costs_ = flat_table(*scene_.forest().members.front().tree, SortOrder::self);
  } else if (grouping) {
    costs_ = flat_table(CallTree(scene_.selection(), stage.paths(0, *grouping)), SortOrder::self);
  } else if (is_sample_field(by_)) {
    costs_ = field_table(scene_.selection(), by_);
  } else {
    throw Error::usage("there is no table by {}", by_);
  }
}

void Table::compare_parts() {
  diff::check_comparable_field(by_);
  const std::vector<Column>& columns = scene_.columns();
  costs_ = CostTable({}, columns.size());

  // Where the filters leave one side empty, as for a new function, the other is compared with
  // itself. That gives its rows, but no verdicts.
  is_judged_ = columns[0].runs != 0 && columns[1].runs != 0;
  std::vector<diff::Run> runs;
  for (const Scene::Part& part : scene_.parts()) {
    for (const diff::Side side : {diff::Side::before, diff::Side::after}) {
      if (part.has_samples() && (side == part.side || !is_judged_)) {
        runs.push_back({side, &part.selection, 0, part.time});
        compared_runs_.push_back(part.run);
      }
    }
  }
  if (runs.empty()) {
    return;
  }

  diff::ComparisonOptions options = stage_.setup().comparison;
  options.by = by_;
  diff::Comparison comparison = diff::compare(runs, options);
  changes_ = std::move(comparison.rows);
  costs_.has_total = comparison.has_totals;

  for (const diff::Comparison::Row& row : changes_) {
    costs_.add_row({static_cast<Key>(costs_.labels.size())}, costs_of(row.self, columns),
                   costs_of(row.total, columns));
    costs_.labels.push_back({row.subject.name});
  }
}

std::string Table::detail(size_t row) const {
  const Selection& selection = scene_.selection();
  const Label& shown = label(row);

  if (!changes_.empty()) {
    return changes_[row].subject.module;
  }
  if (by_ == "line" && shown.function) {
    return selection.resolution().functions[*shown.function].name;
  }
  if (shown.code) {
    const Code& code = selection.profile().codes[*shown.code];
    return by_ == "module" ? code.path : std::string(code.name());
  }
  if (shown.tid) {
    return fmt::format("pid {}, tid {}", *shown.pid, *shown.tid);
  }
  return shown.pid ? fmt::format("pid {}", *shown.pid) : "";
}

// Empty for a row of a comparison that stands for several entries of the catalog.
std::optional<Key> Table::function_of(size_t row) const {
  if (changes_.empty()) {
    const std::optional<FunctionId> function = label(row).function;
    return function ? std::optional(stage_.catalog().key_of(0, *function)) : std::nullopt;
  }
  if (by_ != "function") {
    return std::nullopt;
  }

  std::optional<Key> found;
  for (const auto [part, function] : changes_[row].subject.members) {
    const Key key = stage_.catalog().key_of(compared_runs_[part], function);
    if (found.value_or(key) != key) {
      return std::nullopt;
    }
    found = key;
  }
  return found;
}

// The filters that keep only this row, or drop it. The page makes those of functions itself.
void Table::add_steps(size_t row, Json& fields) const {
  const Key key = costs_.rows[row].label;
  const auto add = [&](std::string keep, std::string drop) {
    fields["steps"] = {{"keep", std::move(keep)}, {"drop", std::move(drop)}};
  };

  if (by_ == "module" && (!changes_.empty() || label(row).code)) {
    add("focus-module:" + printable(name(row)), "drop-module:" + printable(name(row)));
  } else if (by_ == "thread" || by_ == "process") {
    const std::string threads = by_ == "thread"
                                    ? std::to_string(key)
                                    : threads_of_process(scene_.selection().profile(), key);
    add("threads:" + threads, "drop-threads:" + threads);
  } else if (by_.starts_with(label_prefix)) {
    const SampleLabel pair = {by_.substr(label_prefix.size()), name(row)};

    if (changes_.empty() ? key == 0 : changes_[row].subject.members.empty()) {
      add("drop-label:" + pair.key, "label:" + pair.key);
    } else {
      add(label_step("label", pair), label_step("drop-label", pair));
    }
  }
}

Json Table::describe(size_t row) const {
  Json fields = {{"name", printable(name(row))},
                 {"detail", printable(detail(row))},
                 {"self", describe_costs(costs_.self[row])},
                 {"total", describe_costs(costs_.total[row])}};

  if (const std::optional<Key> function = function_of(row)) {
    fields["function"] = describe_function(stage_.catalog(), *function);
  }
  if (is_judged_) {
    fields["selfChange"] = describe_change(changes_[row].self);
    fields["totalChange"] = describe_change(changes_[row].total);
  }
  add_steps(row, fields);
  return fields;
}

}  // namespace hotlens::views
