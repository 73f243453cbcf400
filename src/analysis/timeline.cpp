#include "analysis/timeline.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace hotlens {
namespace {

using Role = TrackLine::Role;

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

// A series is one line of one track.
class BinWeigher {
 public:
  BinWeigher(const Selection& selection, TimeBins bins, std::span<const TrackLine> lines,
             std::span<const uint32_t> track_of_thread, uint32_t track_count)
      : selection_(selection),
        columns_(selection.profile().samples),
        bins_(bins),
        placer_(selection.profile(), bins),
        series_count_(track_count * lines.size()),
        line_of_event_(selection.profile().events.size(), series_count_) {
    for (uint32_t line = 0; line < lines.size(); ++line) {
      for (const EventId event : lines[line].events) {
        line_of_event_[event] = line;
      }
    }
    for (const uint32_t track : track_of_thread) {
      first_series_of_thread_.push_back(track != no_track ? track * lines.size() : series_count_);
    }
  }

  void add(RowRange rows, double* weights) const {
    for (size_t sample = rows.first; sample < rows.end;) {
      const auto [bin, end] = find_inner_run({sample, rows.end});

      if (end > sample + series_count_) {
        add_to_one_bin({sample, end}, weights + bin);
        sample = end;
      }
      for (const size_t stop = std::min(std::max(end, sample + spread_at_once), rows.end);
           sample < stop; ++sample) {
        spread_sample(sample, weights);
      }
    }
  }

 private:
  static constexpr size_t spread_at_once = 64;

  // `series_count_` for a sample that is in none.
  uint32_t series_of(size_t sample) const {
    return std::min(series_count_, first_series_of_thread_[columns_.thread[sample]] +
                                       line_of_event_[columns_.event[sample]]);
  }

  // The bin of the first row, and the end of the rows that lie wholly in it whatever their weights.
  std::pair<size_t, size_t> find_inner_run(RowRange rows) const {
    const auto position_of = [this](uint64_t time_ns) {
      return static_cast<int64_t>(time_ns - columns_.first_time_ns - bins_.start_ns) /
             bins_.bin_ns();
    };
    const double reach = bins_.reach_ns / bins_.bin_ns();
    const double position = position_of(columns_.time_ns[rows.first]);
    const double bin = std::floor(position);

    const auto is_inner = [&](uint64_t time_ns) { return position_of(time_ns) + reach < bin + 1; };
    if (!columns_.is_in_time_order || bin < 0 || bin >= bins_.count || position - reach < bin ||
        !is_inner(columns_.time_ns[rows.first])) {
      return {0, rows.first};
    }

    const auto times = columns_.time_ns.begin();
    return {bin, std::partition_point(times + rows.first, times + rows.end, is_inner) - times};
  }

  // Nearly all samples of a large profile come this way, which reads no times and does not branch.
  void add_to_one_bin(RowRange rows, double* weights) const {
    std::vector<uint64_t> sums(series_count_ + 1);

    for (size_t sample = rows.first; sample < rows.end; ++sample) {
      sums[series_of(sample)] += columns_.weight[sample] * selection_.passes_filters(sample);
    }
    for (size_t series = 0; series < series_count_; ++series) {
      weights[series * bins_.count] += sums[series];
    }
  }

  void spread_sample(size_t sample, double* weights) const {
    if (const size_t series = series_of(sample);
        series != series_count_ && selection_.passes_filters(sample)) {
      spread(placer_.extent_of(sample), columns_.weight[sample],
             {weights + series * bins_.count, bins_.count});
    }
  }

  const Selection& selection_;
  const SampleColumns& columns_;
  TimeBins bins_;
  BinPlacer placer_;

  uint32_t series_count_;
  std::vector<uint32_t> line_of_event_;
  std::vector<uint32_t> first_series_of_thread_;
};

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
  const BinWeigher weigher(selection, bins, lines, track_of_thread, track_count);

  return sum_in_shares<double>(rows_near(selection, bins), selection.threads(),
                               track_count * lines.size() * bins.count,
                               [&](RowRange rows, double* weights) { weigher.add(rows, weights); });
}

}  // namespace hotlens
