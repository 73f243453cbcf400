#include "sources/jfr/blob_merger.h"

namespace hotlens::jfr {

BlobPlace BlobMerger::merge(const BlobPlace& place) {
  auto found = blobs_.find({place.blob.get()});
  if (found == blobs_.end()) {
    const auto copy = std::make_shared<CodeBlob>(*place.blob);
    found = blobs_.emplace(Identity{copy.get()}, copy).first;
  }

  // An earlier chunk may have had no room for it.
  CodeBlob& blob = *found->second;
  if (!blob.content) {
    blob.architecture = place.blob->architecture;
    blob.content = place.blob->content;
  }
  return {found->second, place.address};
}

void BlobMerger::add(std::span<const Retirement> retirements) {
  for (const auto& [pid, start, compile_id, time_ns] : retirements) {
    retirement_times_.try_emplace({pid, start.value, compile_id}, time_ns);
  }
}

void BlobMerger::finish() {
  for (const auto& [identity, blob] : blobs_) {
    const auto found =
        retirement_times_.find({blob->pid, blob->range.start.value, blob->compile_id});
    if (found != retirement_times_.end()) {
      blob->retired_ns = found->second;
    }
  }
}

}  // namespace hotlens::jfr
