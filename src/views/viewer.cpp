#include "views/viewer.h"

#include <algorithm>

#include "views/routes.h"

namespace hotlens::views {
namespace {

struct Route {
  std::string_view name;
  Json (*answer)(const Stage& stage, const Query& query);
};

constexpr Route routes[] = {
    {"overview", answer_overview}, {"totals", answer_totals},   {"findings", answer_findings},
    {"flame", answer_flame},       {"matches", answer_matches}, {"table", answer_table},
    {"calls", answer_calls},       {"rate", answer_rate},       {"tracks", answer_tracks},
    {"chart", answer_chart},       {"code", answer_code},       {"regions", answer_regions},
};

}  // namespace

Viewer::Viewer(Setup setup) : stage_(std::make_unique<Stage>(std::move(setup))) {}

Viewer::~Viewer() = default;

std::optional<std::string> Viewer::answer(std::string_view route, const Query& query) const {
  const Route* found = std::ranges::find(routes, route, &Route::name);
  if (found == std::end(routes)) {
    return std::nullopt;
  }
  return to_text(found->answer(*stage_, query));
}

void Viewer::warm_up() const {
  for (const Grouping grouping : {Grouping::function, Grouping::module, Grouping::file}) {
    stage_->paths(0, grouping);
  }
}

}  // namespace hotlens::views
