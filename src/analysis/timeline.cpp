#include "analysis/timeline.h"

#include <algorithm>
#include <map>

namespace hotlens {
namespace {

using Role = TrackLine::Role;

constexpr uint32_t no_line = UINT32_MAX;

bool is_clock(const Event& event) {
  return event.unit == Unit::nanoseconds && !event.is_measured_by_weight;
}

Role role_of(const Event& event) {
  if (event.part == "sleeping") {
    return Role::sleeping;
  }
  if (event.part == "preempted") {
    return Role::preempted;
  }
  if (event.source == "tracepoint") {
    return Role::marks;
  }
  return is_clock(event) || event.part == "running" ? Role::running : Role::amount;
}

std::string name_of(Role role, const Measure& measure) {
  switch (role) {
    case Role::running:
      return "running";
    case Role::sleeping:
      return "sleeping";
    case Role::preempted:
      return "preempted";
    default:
      return measure.name;
  }
}

// Two clocks would show the same time twice, and other amounts have no common scale.
bool can_join(Role role, const std::vector<TrackLine>& chosen) {
  const auto has = [&](Role wanted) {
    return std::ranges::count(chosen, wanted, &TrackLine::role);
  };
  return role == Role::marks || (role != Role::amount && has(role) == 0 && has(Role::amount) == 0);
}

void spread(BinPlacer::Extent extent, double weight, std::span<double> bins) {
  const auto count = static_cast<double>(bins.size());
  if (extent.end < 0 || extent.start >= count) {
    return;
  }

  const auto first = static_cast<int64_t>(std::max(extent.start, 0.0));
  if (extent.start >= 0 && extent.end <= static_cast<double>(first + 1)) {
    bins[first] += weight;
    return;
  }

  const double density = weight / (extent.end - extent.start);
  const double end = std::min(extent.end, count);
  for (int64_t bin = first; static_cast<double>(bin) < end; ++bin) {
    const auto left = static_cast<double>(bin);
    bins[bin] += density * (std::min(end, left + 1) - std::max(extent.start, left));
  }
}

}  // namespace

BinPlacer::BinPlacer(const Profile& profile, TimeBins bins)
    : columns_(profile.samples),
      start_ns_(profile.samples.first_time_ns + bins.start_ns),
      scale_(1 / bins.bin_ns()) {
  for (const Event& event : profile.events) {
    const bool is_wait = event.unit == Unit::nanoseconds && !is_clock(event);
    reach_of_event_.push_back({is_clock(event) ? -1.0 : 0.0, is_wait ? 1.0 : 0.0});
  }
}

uint64_t longest_reach_ns(const Profile& profile) {
  const SampleColumns& columns = profile.samples;
  std::vector<uint64_t> largest(profile.events.size());
  for (size_t sample = 0; sample < columns.size(); ++sample) {
    largest[columns.event[sample]] =
        std::max(largest[columns.event[sample]], columns.weight[sample]);
  }

  uint64_t longest_ns = 0;
  for (size_t event = 0; event < largest.size(); ++event) {
    longest_ns =
        std::max(longest_ns, profile.events[event].unit == Unit::nanoseconds ? largest[event] : 0);
  }
  return std::min(longest_ns, columns.last_time_ns - columns.first_time_ns);
}

RowRange rows_near(const Selection& selection, TimeBins bins) {
  if (selection.profile().samples.last_time_ns == 0) {
    return selection.rows();
  }

  const TimeRange reached = {bins.start_ns - std::min(bins.start_ns, bins.reach_ns),
                             bins.end_ns + bins.reach_ns};
  const SampleTest near(selection.profile(), {.time = reached});
  return {std::max(near.first_row(), selection.rows().first),
          std::min(near.end_row(), selection.rows().end)};
}

std::vector<TrackLine> choose_lines(const Selection& selection) {
  std::vector<TrackLine> chosen;

  for (const Measure& measure : selection.measures()) {
    std::map<Role, std::vector<EventId>> events_by_role;
    for (const EventId event : measure.events) {
      events_by_role[role_of(selection.profile().events[event])].push_back(event);
    }

    const bool is_first = &measure == selection.measures().data();
    for (auto& [role, events] : events_by_role) {
      if (is_first || can_join(role, chosen)) {
        chosen.push_back({role, name_of(role, measure), measure.unit, std::move(events)});
      }
    }
  }

  std::ranges::stable_sort(chosen, {}, &TrackLine::role);
  return chosen;
}

std::vector<double> weigh_bins(const Selection& selection, TimeBins bins,
                               std::span<const TrackLine> lines,
                               std::span<const uint32_t> track_of_thread, uint32_t track_count) {
  const SampleColumns& columns = selection.profile().samples;
  const BinPlacer placer(selection.profile(), bins);

  std::vector<uint32_t> line_of_event(selection.profile().events.size(), no_line);
  for (uint32_t index = 0; index < lines.size(); ++index) {
    for (const EventId event : lines[index].events) {
      line_of_event[event] = index;
    }
  }

  const auto add = [&](RowRange share, double* weights) {
    for (size_t sample = share.first; sample < share.end; ++sample) {
      const uint32_t track = track_of_thread[columns.thread[sample]];
      const uint32_t line = line_of_event[columns.event[sample]];

      if (track != no_track && line != no_line) {
        const int64_t weight = columns.weight[sample] * selection.passes_filters(sample);
        spread(placer.extent_of(sample), weight,
               {weights + (track * lines.size() + line) * bins.count, bins.count});
      }
    }
  };
  return sum_in_shares<double>(rows_near(selection, bins), selection.threads(),
                               track_count * lines.size() * bins.count, add);
}

}  // namespace hotlens
