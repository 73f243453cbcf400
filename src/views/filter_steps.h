// The page's stack of filters. Each step is `VERB:ARGUMENT`, and narrows those before it.
#pragma once

#include "views/catalog.h"
#include "views/query.h"

namespace hotlens::views {

// All functions throw a usage error for a step that they cannot follow.
class FilterSteps {
 public:
  explicit FilterSteps(const Query& query);

  // Whether two spans of time are chosen, the baseline and the one to compare with it.
  bool has_baseline() const;

  FilterSteps without_times() const;
  FilterSteps without_threads() const;

  // The baseline takes the place of the spans of time.
  FilterSteps at_baseline() const;

  // Equal keys mean that the same samples pass before stacks are looked at, or in the end.
  std::string key_of_samples() const;
  std::string key() const;

  Filter filter_for(const Setup& setup, const Catalog& catalog, size_t run) const;

 private:
  struct Step {
    std::string verb;
    std::string argument;
  };

  std::vector<Step> steps_;
};

// The steps that keep or drop the samples with exactly this label.
std::string label_step(std::string_view verb, const SampleLabel& label);

}  // namespace hotlens::views
