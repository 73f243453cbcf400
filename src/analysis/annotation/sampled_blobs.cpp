#include "analysis/annotation/sampled_blobs.h"

#include <algorithm>
#include <set>

#include "analysis/code_category.h"
#include "analysis/cost_table.h"

namespace hotlens {
namespace {

BlobList list_of(const HashMap<FunctionId, BlobList>& lists, FunctionId function) {
  const auto found = lists.find(function);
  return found != lists.end() ? found->second : BlobList();
}

}  // namespace

const BlobPlace* place_of(const Profile& profile, LocationId location) {
  const Location& place = profile.locations[location];
  return place_of(profile.codes[place.code], place);
}

bool is_interpreted(const Profile& profile, LocationId location) {
  const Location& place = profile.locations[location];
  return profile.codes[place.code].kind == CodeKind::java &&
         category_of(profile, place) == CodeCategory::interpreter;
}

SampledBlobs::SampledBlobs(const LocationCosts& costs) {
  const Profile& profile = costs.selection().profile();
  const std::vector<bool> is_reached = costs.reached_locations();
  HashMap<const void*, size_t> indexes;
  std::map<const CodeBlob*, std::set<FunctionId>> inlined;

  for (LocationId location = 0; location < is_reached.size(); ++location) {
    const BlobPlace* place = is_reached[location] ? place_of(profile, location) : nullptr;
    if (place == nullptr) {
      continue;
    }

    const auto [index, is_new] = indexes.try_emplace(place->blob.get(), entries_.size());
    if (is_new) {
      entries_.push_back({place->blob.get(), profile.locations[location].code, std::nullopt,
                          std::vector<Cost>(costs.self(location).size())});
    }

    Entry& entry = entries_[index->second];
    const std::span<const Frame> frames = costs.selection().resolution().frames_of(location);
    add_to(entry.self, costs.self(location));
    if (!is_interpreted(profile, location)) {
      entry.code = profile.locations[location].code;
      entry.function = frames.front().function;
    }
    for (const Frame& frame : frames.subspan(1)) {
      inlined[entry.blob].insert(frame.function);
    }
  }

  std::ranges::sort(entries_, [](const Entry& left, const Entry& right) {
    return comes_before(*left.blob, *right.blob);
  });
  std::ranges::stable_sort(entries_, costs_more, &Entry::self);

  for (const Entry& entry : entries_) {
    if (entry.function) {
      own_[*entry.function].push_back(entry.blob);
    }
    for (const FunctionId function : inlined[entry.blob]) {
      hosts_[function].push_back(entry.blob);
    }
  }
}

BlobList SampledBlobs::own(FunctionId function) const {
  return list_of(own_, function);
}

BlobList SampledBlobs::hosts(FunctionId function) const {
  return list_of(hosts_, function);
}

}  // namespace hotlens
