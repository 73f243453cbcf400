// The answers for the views of time.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/flame_chart.h"
#include "support/error.h"
#include "views/routes.h"

namespace hotlens::views {
namespace {

constexpr uint64_t latest_time_ns = uint64_t{1} << 62;
constexpr uint64_t most_rate_bins = 200'000;
constexpr uint64_t most_pixels = 8000;
constexpr size_t most_tracks = 256;
constexpr size_t most_track_cells = 4'000'000;
constexpr uint32_t deepest_chart = 4096;

// The height of a track's bar goes from zero to this.
constexpr double full_level = 1000;

TimeBins bins_of(const Stage& stage, const Query& query, uint64_t most_bins) {
  const uint64_t start_ns = query.number("start", 0, latest_time_ns - 1);
  return {start_ns, query.number("end", start_ns + 1, latest_time_ns),
          static_cast<uint32_t>(query.number("bins", 1, most_bins)), stage.reach_ns()};
}

// The bins choose the span. A filter of time would drop the waits that began before it.
std::shared_ptr<const Scene> scene_in_time(const Stage& stage, const Query& query) {
  return stage.scene(query.text("event"), FilterSteps(query).without_times());
}

// The weights in the bins, for one track after the other: of each thread, or of all together. The
// scene keeps them, since the page asks twice at once where two of its graphs show the same span.
std::shared_ptr<const std::vector<uint64_t>> weigh_rates(const Scene& scene, TimeBins bins,
                                                         bool is_by_thread) {
  return scene.rates().get(fmt::format("{} {} {}", bins.start_ns, bins.end_ns, bins.count), [&] {
    const Selection& selection = scene.selection();
    const TrackLine line = {.events = selection.measures().front().events};

    std::vector<uint32_t> tracks(selection.profile().threads.size());
    if (is_by_thread) {
      std::iota(tracks.begin(), tracks.end(), 0);
    }

    const auto rounded = std::make_shared<std::vector<uint64_t>>();
    for (const double weight :
         weigh_bins(selection, bins, {&line, 1}, tracks, is_by_thread ? tracks.size() : 1)) {
      rounded->push_back(std::llround(weight));
    }
    return rounded;
  });
}

// The weight that fills a bin. Times are shares of the bin, and the rest of the largest that shows.
double full_weight(const TrackLine& line, TimeBins bins, double largest) {
  const bool is_state = line.role != TrackLine::Role::amount && line.role != TrackLine::Role::marks;
  return is_state && line.unit == Unit::nanoseconds ? bins.bin_ns() : largest;
}

// Anything at all gets a level of one, so that it stays visible.
std::vector<uint32_t> to_levels(std::span<const double> weights, double full) {
  std::vector<uint32_t> levels;
  for (const double weight : weights) {
    levels.push_back(weight > 0 ? std::max(1.0, std::round(weight / full * full_level)) : 0);
  }
  return levels;
}

}  // namespace

// In a large profile, a choice of threads only adds up other rows of what is known already.
Json answer_rate(const Stage& stage, const Query& query) {
  const Profile& profile = stage.setup().first().profile;
  const TimeBins bins = bins_of(stage, query, most_rate_bins);
  const bool is_by_thread = profile.threads.size() * bins.count <= profile.samples.size() / 8;

  const FilterSteps steps = FilterSteps(query).without_times();
  const auto scene =
      stage.scene(query.text("event"), is_by_thread ? steps.without_threads() : steps);
  const auto by_track = weigh_rates(*scene, bins, is_by_thread);

  std::vector<bool> is_dropped(profile.threads.size());
  for (const Filter filter = steps.filter_for(stage.setup(), stage.catalog(), 0);
       const ThreadId thread : filter.dropped_threads) {
    is_dropped[thread] = is_by_thread;
  }

  std::vector<uint64_t> weights(bins.count);
  for (size_t cell = 0; cell < by_track->size(); ++cell) {
    weights[cell % bins.count] += is_dropped[cell / bins.count] ? 0 : (*by_track)[cell];
  }
  return {{"unit", unit_name(scene->selection().measures().front().unit)}, {"weights", weights}};
}

Json answer_tracks(const Stage& stage, const Query& query) {
  constexpr std::array<std::string_view, 5> roles = {"amount", "running", "sleeping", "preempted",
                                                     "marks"};
  const auto scene = scene_in_time(stage, query);
  const TimeBins bins = bins_of(stage, query, most_pixels);
  const std::vector<TrackLine> lines = choose_lines(scene->selection());

  std::vector<uint32_t> track_of_thread(scene->selection().profile().threads.size(), no_track);
  const std::vector<uint32_t> threads = query.numbers("threads", track_of_thread.size());
  if (threads.size() > most_tracks ||
      threads.size() * lines.size() * bins.count > most_track_cells) {
    throw Error::usage("threads: too many at once");
  }
  for (uint32_t track = 0; track < threads.size(); ++track) {
    track_of_thread[threads[track]] = track;
  }

  const std::vector<double> weights =
      weigh_bins(scene->selection(), bins, lines, track_of_thread, threads.size());
  const auto weights_of = [&](size_t track, size_t line) {
    return std::span(weights).subspan((track * lines.size() + line) * bins.count, bins.count);
  };

  Json described = Json::array();
  for (size_t index = 0; index < lines.size(); ++index) {
    double largest = 1;
    for (size_t track = 0; track < threads.size(); ++track) {
      largest = std::max(largest, std::ranges::max(weights_of(track, index)));
    }

    const double full = full_weight(lines[index], bins, largest);
    Json& line =
        described.emplace_back(Json{{"role", roles[static_cast<size_t>(lines[index].role)]},
                                    {"name", lines[index].name},
                                    {"unit", unit_name(lines[index].unit)},
                                    {"weightPerLevel", full / full_level},
                                    {"levels", Json::array()}});
    for (size_t track = 0; track < threads.size(); ++track) {
      line["levels"].push_back(to_levels(weights_of(track, index), full));
    }
  }
  return {{"threads", threads}, {"lines", std::move(described)}};
}

Json answer_chart(const Stage& stage, const Query& query) {
  const auto scene = scene_in_time(stage, query);
  const Forest::Member& member = scene->forest().members.front();
  const ThreadId thread =
      query.number("thread", 0, scene->selection().profile().threads.size() - 1);
  const uint32_t depth = query.number("depth", 1, deepest_chart);

  FunctionList functions(stage.catalog());
  std::vector<uint32_t> boxes;
  for (const ChartBox& box : chart_thread(scene->selection(), *member.tree, thread,
                                          bins_of(stage, query, most_pixels), depth)) {
    boxes.insert(boxes.end(),
                 {functions.index_of(member.shared_keys[box.key]), static_cast<uint32_t>(box.kind),
                  box.depth, box.first_bin, box.end_bin});
  }
  return {{"functions", functions.take()}, {"boxes", boxes}};
}

}  // namespace hotlens::views
