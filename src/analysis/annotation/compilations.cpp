#include "analysis/annotation/compilations.h"

#include <algorithm>

#include "analysis/annotation/sampled_blobs.h"

namespace hotlens {
namespace {

struct TimeSpan {
  uint64_t first_ns = UINT64_MAX;
  uint64_t last_ns = 0;

  void include(const TimeSpan& other) {
    first_ns = std::min(first_ns, other.first_ns);
    last_ns = std::max(last_ns, other.last_ns);
  }
};

// By the index of each blob.
std::vector<TimeSpan> find_sampled_times(const Selection& selection, std::span<const Site> indexes,
                                         size_t count) {
  const Profile& profile = selection.profile();
  std::vector<TimeSpan> by_stack(profile.stacks.size());
  selection.for_each_sample([&](size_t sample, size_t, Cost) {
    const uint64_t time_ns = profile.samples.time_ns[sample];
    by_stack[profile.samples.stack[sample]].include({time_ns, time_ns});
  });

  std::vector<TimeSpan> spans(count);
  for (StackId stack = profile.stacks.size() - 1; !profile.stacks.is_root(stack); --stack) {
    by_stack[profile.stacks.parent(stack)].include(by_stack[stack]);
    if (const Site index = indexes[profile.stacks.key(stack)]; index != no_site) {
      spans[index].include(by_stack[stack]);
    }
  }
  return spans;
}

void add_times(const TimeSpan& sampled, const LoadedProfile& loaded, Compilation& compilation) {
  const auto since_start = [&](uint64_t time_ns) {
    return static_cast<int64_t>(time_ns - loaded.profile.time_span().first);
  };
  compilation.first_sample_ns = since_start(sampled.first_ns);
  compilation.last_sample_ns = since_start(sampled.last_ns);

  // The samples of several files may have been moved to one clock.
  const CodeBlob& blob = *compilation.blob;
  if (blob.created_ns && loaded.files.size() <= 1) {
    compilation.created_ns = since_start(*blob.created_ns);
  }
  if (blob.retired_ns && loaded.files.size() <= 1) {
    compilation.retired_ns = since_start(*blob.retired_ns);
  }
}

}  // namespace

std::vector<Compilation> describe_compilations(std::span<const CodeBlob* const> blobs,
                                               const LocationCosts& costs, const Listing& listing,
                                               const std::function<bool(Site)>& counts) {
  const Profile& profile = costs.selection().profile();
  std::vector<Compilation> compilations;
  HashMap<const void*, Site> by_blob;
  for (const CodeBlob* blob : blobs) {
    by_blob.emplace(blob, compilations.size());
    compilations.push_back({blob});
  }

  std::vector<Site> indexes(profile.locations.size(), no_site);
  for (LocationId location = 0; location < indexes.size(); ++location) {
    const BlobPlace* place = place_of(profile, location);
    const auto found = place != nullptr ? by_blob.find(place->blob.get()) : by_blob.end();
    indexes[location] = found != by_blob.end() ? found->second : no_site;
  }

  const auto whole =
      SiteCosts(costs, indexes, blobs.size()).by_group(blobs.size(), [](Site site, auto& groups) {
        groups = {site};
      });
  const auto listed = listing.costs.by_group(blobs.size(), [&](Site site, auto& groups) {
    if (counts(site)) {
      groups = {by_blob.at(listing.functions[listing.remarks[site].function].blob)};
    }
  });
  for (uint32_t function = 0; function < listing.functions.size(); ++function) {
    compilations[by_blob.at(listing.functions[function].blob)].function = function;
  }

  const std::vector<TimeSpan> times = find_sampled_times(costs.selection(), indexes, blobs.size());
  for (size_t index = 0; index < blobs.size(); ++index) {
    Compilation& compilation = compilations[index];
    const SiteCosts::GroupCosts& known = compilation.function ? listed : whole;

    compilation.self = copy_of(known.self[index]);
    compilation.total = copy_of(known.total[index]);
    add_times(times[index], costs.selection().loaded(), compilation);
  }
  return compilations;
}

}  // namespace hotlens
