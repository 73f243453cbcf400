#include "sources/jit/blob_timeline.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace hotlens::jit {
namespace {

using Blobs = std::span<const std::shared_ptr<CodeBlob>>;

// By index: whether any other blob, at any time, has one of its addresses.
std::vector<bool> find_overlaps(Blobs blobs) {
  std::vector<uint32_t> order(blobs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t index) { return blobs[index]->range.start; });

  std::vector<bool> overlaps(blobs.size());
  RuntimeAddress furthest_end;
  for (size_t position = 0; position < order.size(); ++position) {
    const RuntimeRange range = blobs[order[position]]->range;
    const bool reaches_next =
        position + 1 < order.size() && blobs[order[position + 1]]->range.start < range.end;

    overlaps[order[position]] = range.start < furthest_end || reaches_next;
    furthest_end = std::max(furthest_end, range.end);
  }
  return overlaps;
}

// One that begins inside another may be a stub among many, so the outer one lives on.
void retire_replaced(Blobs blobs) {
  std::map<RuntimeAddress, CodeBlob*> live;

  for (const auto& blob : blobs) {
    auto older = live.lower_bound(blob->range.start);
    for (; older != live.end() && older->first < blob->range.end; older = live.erase(older)) {
      older->second->retired_ns =
          std::min(older->second->retired_ns.value_or(UINT64_MAX), blob->created_ns.value_or(0));
    }
    live.emplace(blob->range.start, blob.get());
  }
}

}  // namespace

BlobTimeline make_timeline(BlobSource& source) {
  const std::vector<bool> overlaps = find_overlaps(source.blobs);
  retire_replaced(source.blobs);
  BlobTimeline timeline;

  for (uint32_t index = 0; index < source.blobs.size(); ++index) {
    CodeBlob& blob = *source.blobs[index];
    if (source.timing == Timing::unknown) {
      blob.created_ns = blob.retired_ns = std::nullopt;
    }

    if (source.timing == Timing::unknown && overlaps[index]) {
      ++timeline.contested;
      continue;
    }

    const bool waits = source.timing == Timing::exact || overlaps[index];
    timeline.changes.push_back({waits ? blob.created_ns.value_or(0) : 0, true, index});
    if (blob.retired_ns) {
      timeline.changes.push_back({*blob.retired_ns, false, index});
    }
  }

  // A blob that is retired leaves before the later one that takes its place.
  std::ranges::stable_sort(timeline.changes, {}, &BlobChange::time_ns);
  return timeline;
}

}  // namespace hotlens::jit
