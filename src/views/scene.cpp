#include "views/scene.h"

#include <algorithm>

#include "analysis/diff/like_with_like.h"
#include "support/error.h"
#include "support/terminal.h"

namespace hotlens::views {
namespace {

constexpr size_t most_columns = 16;
constexpr size_t kept_scenes = 4;

std::vector<Measure> offered_events(const Profile& profile, std::span<const std::string> wanted) {
  std::vector<Measure> events = choose_measures(profile, wanted);

  const auto has = [&](std::string_view name) {
    return std::ranges::count(events, name, &Measure::name) != 0;
  };
  if (wanted.empty() && has(off_cpu_event) && !has("wall")) {
    try {
      events.push_back(choose_one_measure(profile, std::vector<std::string>{"wall"}));
    } catch (const Error&) {
      // There is no clock to add to the waits.
    }
  }

  return events;
}

// By run. The event that `diff` would choose comes first.
std::vector<std::vector<Measure>> common_events(const Setup& setup) {
  std::vector<const LoadedProfile*> profiles;
  for (const ViewedRun& run : setup.runs) {
    profiles.push_back(run.loaded);
  }

  std::vector<std::vector<Measure>> by_run(profiles.size());
  const auto add = [&](const std::vector<Measure>& measures) {
    if (std::ranges::count(by_run.front(), measures.front().name, &Measure::name) == 0) {
      for (size_t run = 0; run < by_run.size(); ++run) {
        by_run[run].push_back(measures[run]);
      }
    }
  };

  add(diff::choose_common_measure(profiles, setup.events));
  for (const Measure& event : offered_events(setup.first().profile, setup.events)) {
    try {
      add(diff::choose_common_measure(profiles, {&event.name, 1}));
    } catch (const Error&) {
      // Some run lacks it.
    }
  }
  return by_run;
}

void make_names_unique(std::vector<Measure>& events) {
  std::map<std::string, unsigned> uses;

  for (Measure& event : events) {
    const unsigned use = ++uses[event.name];
    event.name = printable(use == 1 ? event.name : fmt::format("{} ({})", event.name, use));
  }
}

bool share_an_event(const Measure& left, const Measure& right) {
  return std::ranges::find_first_of(left.events, right.events) != left.events.end();
}

}  // namespace

Scene::Scene(const Stage& stage, std::string key, std::vector<Part> parts)
    : stage_(stage),
      key_(std::move(key)),
      parts_(std::move(parts)),
      columns_(columns_of(parts_, stage.setup().comparison.is_per_second)) {}

const Scene::Trees& Scene::trees() const {
  return trees_.get([this] {
    Trees made = {{}, {{}, columns_.size()}};
    made.trees.reserve(parts_.size());

    for (const Part& part : parts_) {
      made.trees.emplace_back(part.selection, stage_.paths(part.run, Grouping::function));
      made.forest.members.push_back({&made.trees.back(), part.side == diff::Side::after ? 0U : 1U,
                                     stage_.catalog().keys_of_run(part.run),
                                     weight_scale_of(part, parts_)});
    }
    return made;
  });
}

// The cache of paths has room for all, so that references to them stay valid.
Stage::Stage(Setup setup)
    : setup_(std::move(setup)),
      catalog_(setup_),
      paths_(SIZE_MAX),
      selections_(kept_scenes * std::max<size_t>(setup_.runs.size(), 2)),
      scenes_(kept_scenes) {
  events_ = setup_.is_comparison()
                ? common_events(setup_)
                : std::vector(1, offered_events(setup_.first().profile, setup_.events));
  make_names_unique(events_.front());
}

const CallPaths& Stage::paths(size_t run, Grouping grouping) const {
  return *paths_.get(fmt::format("{} {}", run, static_cast<int>(grouping)), [&] {
    return std::make_shared<const CallPaths>(*setup_.runs[run].loaded, grouping);
  });
}

std::vector<Measure> Stage::measures_for(size_t run, const std::string& event,
                                         bool is_alone) const {
  const auto chosen = std::ranges::find(events(), event, &Measure::name);
  if (chosen == events().end()) {
    throw Error::usage("no event is called {}", event);
  }

  const std::vector<Measure>& offered = events_[run];
  std::vector<Measure> measures = {offered[chosen - events().begin()]};
  for (const Measure& other : offered) {
    const auto overlaps = [&](const Measure& taken) { return share_an_event(taken, other); };
    if (!is_alone && measures.size() < most_columns && std::ranges::none_of(measures, overlaps)) {
      measures.push_back(other);
    }
  }
  return measures;
}

// Its filters of stacks may be those of an earlier question.
std::shared_ptr<const Selection> Stage::select_samples(size_t run, const std::string& event,
                                                       const FilterSteps& steps,
                                                       bool is_compared) const {
  const std::string key =
      fmt::format("{} {} {}\t{}", run, is_compared, event, steps.key_of_samples());

  return selections_.get(key, [&] {
    const LoadedProfile& loaded = *setup_.runs[run].loaded;
    const Filter filter = steps.filter_for(setup_, catalog_, run);
    const size_t dropped = filter.dropped_threads.size();

    // The user has most likely just seen all threads.
    const bool has_thread_steps = steps.without_threads().key() != steps.key();
    if (has_thread_steps && 2 * dropped <= loaded.profile.threads.size()) {
      const auto all = select_samples(run, event, steps.without_threads(), is_compared);
      return std::make_shared<const Selection>(all->without_threads(filter));
    }
    return std::make_shared<const Selection>(loaded, measures_for(run, event, is_compared), filter,
                                             setup_.threads);
  });
}

Scene::Part Stage::make_part(size_t run, const std::string& event, const FilterSteps& steps,
                             bool is_compared) const {
  const Filter filter = steps.filter_for(setup_, catalog_, run);
  const auto samples = select_samples(run, event, steps, is_compared);
  return {run, setup_.runs[run].side, filter.time, samples->refiltered(filter)};
}

std::shared_ptr<const Scene> Stage::scene(const Query& query) const {
  return scene(query.text("event"), FilterSteps(query));
}

std::shared_ptr<const Scene> Stage::scene(const std::string& event,
                                          const FilterSteps& steps) const {
  const std::string& name = event.empty() ? events().front().name : event;
  const std::string key = name + '\t' + steps.key();

  return scenes_.get(key, [&] {
    const bool has_baseline = steps.has_baseline() && !setup_.is_comparison();
    std::vector<Scene::Part> parts;

    for (size_t run = 0; run < setup_.runs.size(); ++run) {
      parts.push_back(make_part(run, name, steps, has_baseline || setup_.is_comparison()));
    }
    if (has_baseline) {
      parts.push_back(make_part(0, name, steps.at_baseline(), true));
      parts.back().side = diff::Side::before;
    }
    return std::make_shared<const Scene>(*this, key, std::move(parts));
  });
}

}  // namespace hotlens::views
