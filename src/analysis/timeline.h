// Sorts the weights of samples into bins of time.
#pragma once

#include "analysis/selection.h"

namespace hotlens {

// Equal parts of a span, in nanoseconds since the first sample.
struct TimeBins {
  uint64_t start_ns = 0;
  uint64_t end_ns = 1;
  uint32_t count = 1;

  // No sample that is further outside the span than this reaches into it.
  uint64_t reach_ns = 0;

  double bin_ns() const { return static_cast<double>(end_ns - start_ns) / count; }
};

// Tells where a sample lies among bins. One of a clock stands for the time before it, a wait for
// the time after its start, and any other for a moment.
class BinPlacer {
 public:
  BinPlacer(const Profile& profile, TimeBins bins);

  // In bins from the start of the span, and possibly outside it.
  struct Extent {
    double start = 0;
    double end = 0;
  };

  Extent extent_of(size_t sample) const {
    const double moment = (static_cast<int64_t>(columns_.time_ns[sample] - start_ns_)) * scale_;
    const double length = static_cast<int64_t>(columns_.weight[sample]) * scale_;
    const Extent reach = reach_of_event_[columns_.event[sample]];

    return {moment + reach.start * length, moment + reach.end * length};
  }

 private:
  const SampleColumns& columns_;
  uint64_t start_ns_;
  double scale_;
  std::vector<Extent> reach_of_event_;  // In multiples of the weight.
};

uint64_t longest_reach_ns(const Profile& profile);

// Those of the selection that can touch the bins.
RowRange rows_near(const Selection& selection, TimeBins bins);

// One line of a track: events that are drawn alike.
struct TrackLine {
  enum class Role : uint8_t { amount, running, sleeping, preempted, marks };

  Role role = Role::amount;
  std::string name;
  Unit unit = Unit::count;
  std::vector<EventId> events;
};

// The first measure, and whatever the others tell of the state of threads or mark in time.
std::vector<TrackLine> choose_lines(const Selection& selection);

constexpr uint32_t no_track = UINT32_MAX;

// The weight in each bin, by track, then line, then bin. `track_of_thread` goes by ThreadId.
std::vector<double> weigh_bins(const Selection& selection, TimeBins bins,
                               std::span<const TrackLine> lines,
                               std::span<const uint32_t> track_of_thread, uint32_t track_count);

}  // namespace hotlens
