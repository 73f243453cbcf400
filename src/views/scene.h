// The runs seen through the page's event and filters. Every answer starts from one.
#pragma once

#include <map>

#include "analysis/forest.h"
#include "views/filter_steps.h"
#include "views/recent_cache.h"

namespace hotlens::views {

class Stage;
class Table;

// The page's numbers come in columns: one for each event with the chosen one first, or in a
// comparison the side after and then the side before.
struct Column {
  std::string name;
  Unit unit = Unit::count;
  Cost total;
  uint32_t runs = 0;  // That were added up.
};

inline Column column_of(const Measure& measure) {
  return {measure.name, measure.unit, measure.total, 1};
}

class Scene {
 public:
  struct Part {
    size_t run = 0;
    diff::Side side = diff::Side::after;
    std::optional<TimeRange> time;
    Selection selection;
  };

  Scene(const Stage& stage, std::string key, std::vector<Part> parts);
  Scene(const Scene&) = delete;

  const std::string& key() const { return key_; }
  const std::vector<Part>& parts() const { return parts_; }
  const std::vector<Column>& columns() const { return columns_; }
  bool is_comparison() const { return parts_.size() > 1; }

  // The one of a single run, or the first of the side after.
  const Selection& selection() const { return parts_.front().selection; }

  // By function, with the keys of the catalog.
  const Forest& forest() const { return trees().forest; }

  // By what their rows are.
  const RecentCache<Table>& tables() const { return tables_; }

 private:
  struct Trees {
    std::vector<CallTree> trees;
    Forest forest;
  };

  const Trees& trees() const;

  const Stage& stage_;
  std::string key_;
  std::vector<Part> parts_;
  std::vector<Column> columns_;
  Lazy<Trees> trees_;
  RecentCache<Table> tables_{3};
};

// Makes scenes, and keeps what one can take over from those before. Any thread may call it.
class Stage {
 public:
  explicit Stage(Setup setup);

  const Setup& setup() const { return setup_; }
  const Catalog& catalog() const { return catalog_; }
  const CallPaths& paths(size_t run, Grouping grouping) const;

  // Those that the page can choose from. Their names differ.
  const std::vector<Measure>& events() const { return events_.front(); }

  // By the parameters `event` and `f`.
  std::shared_ptr<const Scene> scene(const Query& query) const;
  std::shared_ptr<const Scene> scene(const std::string& event, const FilterSteps& steps) const;

 private:
  std::vector<Measure> measures_for(size_t run, const std::string& event, bool is_alone) const;
  Scene::Part make_part(size_t run, const std::string& event, const FilterSteps& steps,
                        bool is_compared) const;

  Setup setup_;
  Catalog catalog_;
  std::vector<std::vector<Measure>> events_;  // By run, and in the same order for each.

  RecentCache<CallPaths> paths_;
  RecentCache<Selection> selections_;
  RecentCache<Scene> scenes_;
};

}  // namespace hotlens::views
