// Orders the functions that an ambiguous name matches.
#pragma once

#include "analysis/annotation/subject.h"

namespace hotlens {

// The costs are those of the first event, as a report has them.
struct Candidate {
  Subject subject;
  Cost self;
  Cost total;
};

// The costliest first.
std::vector<Candidate> rank_candidates(const Selection& selection, std::vector<Subject> subjects);

}  // namespace hotlens
