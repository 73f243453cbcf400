// The blobs of generated code that the selected stacks pass through.
#pragma once

#include "analysis/annotation/location_costs.h"
#include "model/code_blob.h"

namespace hotlens {

using BlobList = std::vector<const CodeBlob*>;

inline ElfRange range_of(const CodeBlob& blob) {
  return {{blob.range.start.value}, {blob.range.end.value}};
}

inline Symbol symbol_of(const CodeBlob& blob) {
  return {blob.name, range_of(blob)};
}

const BlobPlace* place_of(const Profile& profile, LocationId location);

// Whether a method was at this place only because the interpreter ran it.
bool is_interpreted(const Profile& profile, LocationId location);

// Each list has the blob with the most samples first.
class SampledBlobs {
 public:
  struct Entry {
    const CodeBlob* blob = nullptr;
    CodeId code = 0;
    std::optional<FunctionId> function;  // None for a codelet, which runs any method.
    std::vector<Cost> self;
  };

  explicit SampledBlobs(const LocationCosts& costs);

  const std::vector<Entry>& all() const { return entries_; }

  // Those that are the function's own code, and those that it was inlined into.
  BlobList own(FunctionId function) const;
  BlobList hosts(FunctionId function) const;

 private:
  std::vector<Entry> entries_;
  HashMap<FunctionId, BlobList> own_;
  HashMap<FunctionId, BlobList> hosts_;
};

}  // namespace hotlens
