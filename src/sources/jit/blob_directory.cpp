#include "sources/jit/blob_directory.h"

#include <algorithm>

namespace hotlens::jit {

BlobDirectory::BlobDirectory(const BlobSource& source) {
  for (const auto& blob : source.blobs) {
    entries_.push_back({blob->range, blob->name, blob->created_ns.value_or(0),
                        blob->retired_ns.value_or(UINT64_MAX)});
  }
  std::ranges::stable_sort(entries_, {}, [](const Entry& entry) { return entry.range.start; });

  RuntimeAddress furthest_end;
  for (Entry& entry : entries_) {
    entry.furthest_end = furthest_end = std::max(furthest_end, entry.range.end);
  }
}

TargetName BlobDirectory::name_at(RuntimeAddress address, std::optional<uint64_t> time_ns) const {
  const auto after = std::ranges::upper_bound(entries_, address, {},
                                              [](const Entry& entry) { return entry.range.start; });
  const Entry* found = nullptr;
  size_t count = 0;

  for (auto entry = std::make_reverse_iterator(after);
       entry != entries_.rend() && address < entry->furthest_end; ++entry) {
    if (!entry->range.contains(address)) {
      continue;
    }
    if (time_ns && entry->created_ns <= *time_ns && *time_ns < entry->retired_ns) {
      return {entry->name, address - entry->range.start};
    }
    found = &*entry;
    ++count;
  }
  return count == 1 ? TargetName{found->name, address - found->range.start} : TargetName();
}

}  // namespace hotlens::jit
