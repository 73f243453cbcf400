// A profile seen through a filter: the input of every query.
#pragma once

#include <vector>

#include "analysis/event_choice.h"
#include "analysis/filter.h"
#include "sources/loaded_profile.h"

namespace hotlens {

class Selection {
 public:
  // Throws if the filter asks for something that the recording does not hold.
  Selection(const LoadedProfile& loaded, std::vector<Measure> measures, const Filter& filter);

  const LoadedProfile& loaded() const { return loaded_; }
  const Profile& profile() const { return loaded_.profile; }
  const Resolution& resolution() const { return loaded_.resolution; }
  const std::vector<Measure>& measures() const { return measures_; }
  bool shows_inlines() const { return shows_inlines_; }

  uint64_t sample_count() const;

  // Calls visit(sample index, measure index, cost) for each sample that passes, in time order.
  template <typename Visit>
  void for_each_sample(Visit visit) const {
    const SampleColumns& columns = profile().samples;

    for (const uint32_t sample : samples_) {
      visit(sample, measure_of_event_[columns.event[sample]],
            Cost{columns.count(sample), columns.weight[sample]});
    }
  }

  // The frames of a location, from the outside in, without the inlined ones if those are off.
  std::span<const Frame> frames_of(LocationId location) const {
    const std::span<const Frame> frames = resolution().frames_of(location);
    return shows_inlines_ ? frames : frames.first(1);
  }

  bool is_folded(FunctionId function) const { return folded_[function]; }

 private:
  static constexpr uint32_t no_measure = UINT32_MAX;

  const LoadedProfile& loaded_;
  std::vector<Measure> measures_;
  std::vector<uint32_t> measure_of_event_;
  std::vector<uint32_t> samples_;
  std::vector<bool> folded_;
  bool shows_inlines_;
};

// Throws unless the samples say which CPU they ran on.
void require_cpus(const Profile& profile);

}  // namespace hotlens
