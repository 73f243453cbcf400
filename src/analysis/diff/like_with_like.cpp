#include "analysis/diff/like_with_like.h"

#include <algorithm>

#include "analysis/name_match.h"
#include "support/error.h"

namespace hotlens::diff {
namespace {

using Patterns = std::vector<std::string>;

// Folded stacks do not say what they count.
bool is_of_unknown_kind(const Measure& measure) {
  return measure.name == "samples";
}

std::vector<Measure> candidates_of(const Profile& profile, std::span<const std::string> wanted) {
  if (profile.samples.size() == 0) {
    throw Error("{}: the recording holds no samples", profile.metadata.file_name);
  }

  // The first also joins the kinds of core of a hybrid CPU.
  std::vector<Measure> candidates = {choose_one_measure(profile, wanted)};
  if (wanted.empty()) {
    std::ranges::copy(choose_measures(profile, {}), std::back_inserter(candidates));
  }
  return candidates;
}

const Measure* find_like(const Measure& model, const std::vector<Measure>& candidates) {
  const auto found = std::ranges::find(candidates, kind_of(model), kind_of);
  if (found != candidates.end()) {
    return &*found;
  }
  return is_of_unknown_kind(candidates.front()) ? &candidates.front() : nullptr;
}

template <typename Match>
void fit_patterns(Profiles profiles, std::span<Filter> filters, Patterns Filter::*list,
                  bool may_be_empty, Match match) {
  const Patterns patterns = filters.front().*list;

  for (const std::string& pattern : patterns) {
    std::vector<size_t> lacking;
    for (size_t run = 0; run < profiles.size(); ++run) {
      const std::vector<bool> marks = match(*profiles[run], pattern);
      if (std::find(marks.begin(), marks.end(), true) == marks.end()) {
        lacking.push_back(run);
      }
    }

    // A pattern that matches nowhere stays, to be reported.
    for (const size_t run : lacking) {
      if (lacking.size() != profiles.size() && (may_be_empty || (filters[run].*list).size() > 1)) {
        std::erase(filters[run].*list, pattern);
      } else if (lacking.size() != profiles.size()) {
        throw Error("{}: nothing in it matches {}, so there is nothing to compare",
                    profiles[run]->profile.metadata.file_name, pattern);
      }
    }
  }
}

}  // namespace

std::string kind_of(const Measure& measure) {
  const std::string name = base_event_name(measure.name);
  return name == "cpu-clock" || name == "task-clock" ? "cpu" : name;
}

std::vector<Measure> choose_common_measure(Profiles profiles, std::span<const std::string> wanted) {
  std::vector<std::vector<Measure>> candidates;
  for (const LoadedProfile* loaded : profiles) {
    candidates.push_back(candidates_of(loaded->profile, wanted));
  }

  const auto known = std::ranges::find_if(
      candidates, [](const std::vector<Measure>& own) { return !is_of_unknown_kind(own.front()); });
  const size_t leader = known != candidates.end() ? known - candidates.begin() : 0;

  size_t odd_one = 0;
  for (const Measure& model : candidates[leader]) {
    std::vector<Measure> chosen;
    for (odd_one = 0; odd_one < candidates.size(); ++odd_one) {
      const Measure* like = find_like(model, candidates[odd_one]);
      if (like == nullptr) {
        break;
      }
      chosen.push_back(*like);
    }

    if (chosen.size() == candidates.size()) {
      return chosen;
    }
  }

  throw Error("the recordings have no event in common: {} has {}, and {} has {}",
              profiles[leader]->profile.metadata.file_name, candidates[leader].front().name,
              profiles[odd_one]->profile.metadata.file_name, candidates[odd_one].front().name);
}

void fit_filters(Profiles profiles, std::span<Filter> filters) {
  const auto functions = [](const LoadedProfile& loaded, const std::string& pattern) {
    return match_functions(loaded.resolution.functions, pattern);
  };
  const auto modules = [](const LoadedProfile& loaded, const std::string& pattern) {
    return match_modules(loaded.profile.codes, pattern);
  };

  fit_patterns(profiles, filters, &Filter::focus_functions, false, functions);
  fit_patterns(profiles, filters, &Filter::drop_functions, true, functions);
  fit_patterns(profiles, filters, &Filter::fold_functions, true, functions);
  fit_patterns(profiles, filters, &Filter::focus_modules, false, modules);
  fit_patterns(profiles, filters, &Filter::drop_modules, true, modules);
}

}  // namespace hotlens::diff
