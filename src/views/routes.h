// One function for each question that the page can ask. All take `event` and the filters `f`.
#pragma once

#include "views/answer.h"

namespace hotlens::views {

// What never changes: the recordings, their events and threads, and what can be asked of them.
Json answer_overview(const Stage& stage, const Query& query);

// The totals that the filters leave.
Json answer_totals(const Stage& stage, const Query& query);

Json answer_findings(const Stage& stage, const Query& query);

// `direction`, `path`, `boxes`. `fine=1` adds boxes too narrow to see, and `tree=1` also those
// that only other events have. A tree takes `search`.
Json answer_flame(const Stage& stage, const Query& query);

// `search`
Json answer_matches(const Stage& stage, const Query& query);

// `by`, `search`, `sort`, `ascending`, `offset`, `count`
Json answer_table(const Stage& stage, const Query& query);

// `function`
Json answer_calls(const Stage& stage, const Query& query);

// `start`, `end`, `bins`. These three leave the filters of time aside.
Json answer_rate(const Stage& stage, const Query& query);

// `start`, `end`, `bins`, `threads`
Json answer_tracks(const Stage& stage, const Query& query);

// `start`, `end`, `bins`, `thread`, `depth`
Json answer_chart(const Stage& stage, const Query& query);

// `function`, `side`, `version`
Json answer_code(const Stage& stage, const Query& query);

Json answer_regions(const Stage& stage, const Query& query);

}  // namespace hotlens::views
