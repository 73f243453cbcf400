// The table of a single run.
#include "analysis/flat_tables.h"
#include "support/error.h"
#include "views/table.h"

namespace hotlens::views {
namespace {

CostTable sum_rows(const Stage& stage, const Scene& scene, const std::string& by) {
  const std::optional<Grouping> grouping = grouping_called(by);

  if (grouping == Grouping::function) {
    return flat_table(*scene.forest().members.front().tree, SortOrder::self);
  }
  if (grouping) {
    return flat_table(CallTree(scene.selection(), stage.paths(0, *grouping)), SortOrder::self);
  }
  if (!is_sample_field(by)) {
    throw Error::usage("there is no table by {}", by);
  }
  return field_table(scene.selection(), by);
}

// By ProcessId, with commas between them.
std::vector<std::string> list_threads(const Profile& profile) {
  std::vector<std::string> lists(profile.processes.size());

  for (ThreadId thread = 0; thread < profile.threads.size(); ++thread) {
    std::string& list = lists[profile.threads[thread].process];
    list += fmt::format("{}{}", list.empty() ? "" : ",", thread);
  }
  return lists;
}

class RunTable final : public Table {
 public:
  RunTable(const Stage& stage, const Scene& scene, const std::string& subject)
      : Table(stage.catalog(), subject, sum_rows(stage, scene, subject)),
        loaded_(scene.selection().loaded()) {
    if (subject == "process") {
      threads_of_process_ = list_threads(loaded_.profile);
    }
  }

  std::string detail(size_t row) const override {
    const Label& shown = label(row);

    if (by() == "line" && shown.function) {
      return loaded_.resolution.functions[*shown.function].name;
    }
    if (shown.function) {
      return catalog()[*function_of(row)].module;
    }
    if (shown.code) {
      return loaded_.profile.codes[*shown.code].path;
    }
    if (shown.tid) {
      return fmt::format("pid {}, tid {}", *shown.pid, *shown.tid);
    }
    return shown.pid ? fmt::format("pid {}", *shown.pid) : "";
  }

 private:
  std::optional<Key> function_of(size_t row) const override {
    const std::optional<FunctionId> function = label(row).function;
    return function ? std::optional(catalog().key_of(0, *function)) : std::nullopt;
  }

  void add_fields(size_t row, Json& fields) const override {
    const Key key = costs().rows[row].label;

    if (by() == "module" && label(row).code) {
      fields["steps"] = steps_for_module(catalog().module_of(0, *label(row).code));
    } else if (by() == "thread" || by() == "process") {
      const std::string threads = by() == "thread" ? std::to_string(key) : threads_of_process_[key];
      fields["steps"] = {{"keep", "threads:" + threads}, {"drop", "drop-threads:" + threads}};
    } else if (by().starts_with(label_prefix)) {
      fields["steps"] = steps_for_label(row, key != 0);
    }
  }

  const LoadedProfile& loaded_;
  std::vector<std::string> threads_of_process_;
};

}  // namespace

std::shared_ptr<const Table> make_run_table(const Stage& stage, const Scene& scene,
                                            const std::string& by) {
  return std::make_shared<const RunTable>(stage, scene, by);
}

}  // namespace hotlens::views
