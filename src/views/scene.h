// The runs seen through the page's event and filters. Every answer starts from one.
#pragma once

#include <map>

#include "analysis/forest.h"
#include "analysis/timeline.h"
#include "views/columns.h"
#include "views/filter_steps.h"
#include "views/recent_cache.h"

namespace hotlens::views {

class Stage;
class Table;

class Scene {
 public:
  using Part = ScenePart;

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

  // By their bins.
  const RecentCache<std::vector<uint64_t>>& rates() const { return rates_; }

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
  RecentCache<std::vector<uint64_t>> rates_{3};
};

// Makes scenes, and keeps what one can take over from those before. Any thread may call it.
class Stage {
 public:
  explicit Stage(Setup setup);

  const Setup& setup() const { return setup_; }
  const Catalog& catalog() const { return catalog_; }
  const CallPaths& paths(size_t run, Grouping grouping) const;

  // How far in time a sample of the first run can reach.
  uint64_t reach_ns() const {
    return reach_ns_.get([this] { return longest_reach_ns(setup_.first().profile); });
  }

  // Those that the page can choose from. Their names differ.
  const std::vector<Measure>& events() const { return events_.front(); }

  // By the parameters `event` and `f`.
  std::shared_ptr<const Scene> scene(const Query& query) const;
  std::shared_ptr<const Scene> scene(const std::string& event, const FilterSteps& steps) const;

 private:
  std::vector<Measure> measures_for(size_t run, const std::string& event, bool is_alone) const;
  std::shared_ptr<const Selection> select_samples(size_t run, const std::string& event,
                                                  const FilterSteps& steps, bool is_compared) const;
  Scene::Part make_part(size_t run, const std::string& event, const FilterSteps& steps,
                        bool is_compared) const;

  Setup setup_;
  Catalog catalog_;
  std::vector<std::vector<Measure>> events_;  // By run, and in the same order for each.

  Lazy<uint64_t> reach_ns_;
  RecentCache<CallPaths> paths_;
  RecentCache<Selection> selections_;
  RecentCache<Scene> scenes_;
};

}  // namespace hotlens::views
