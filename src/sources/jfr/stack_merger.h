// Adds the stacks of all chunks to a profile, with their code and locations.
#pragma once

#include <map>

#include "model/stack_interner.h"
#include "sources/jfr/blob_merger.h"
#include "sources/jfr/stack_batch.h"
#include "sources/loaded_profile.h"

namespace hotlens::jfr {

class StackMerger {
 public:
  // The profile may already hold a perf.data recording, whose code is then shared.
  explicit StackMerger(LoadedProfile& loaded);

  // Appends the id of each stack of the batch. Its methods must last until the last batch.
  void add(const StackBatch& batch, std::vector<StackId>& ids);

  void add(std::span<const Retirement> retirements) { blobs_.add(retirements); }

  // Makes the modules.
  void finish(SearchContext context);

 private:
  struct PlaceKey {
    const CodeBlob* blob;
    uint64_t address;
    AddressRole role;

    size_t hash() const { return mix_bits(2 * address + static_cast<int>(role)); }
    friend bool operator==(const PlaceKey& left, const PlaceKey& right) = default;
  };

  struct CodeNames {
    std::shared_ptr<RecordedNames> names = std::make_shared<RecordedNames>();
    HashMap<std::string, uint32_t> functions;
    HashMap<RecordedFrame, uint32_t> frames;
    HashMap<PlaceKey, uint32_t> places;
    std::vector<LocationId> locations = {0};  // By chain.
  };

  // A method, in the profile.
  struct Placed {
    CodeNames* names = nullptr;
    CodeId code = 0;
    uint32_t function = 0;
    std::optional<LocationId> location;  // If its code has addresses.
  };

  CodeId code_of(const Method& method);
  Placed place(const Method& method);
  LocationId intern(const Location& location);
  std::vector<LocationId> locate_chains(const StackBatch& batch);
  LocationId with_place(LocationId id, const BlobPlace& place);

  LoadedProfile& loaded_;
  StackInterner interner_;
  BlobMerger blobs_;

  using CodeKey = std::tuple<CodeKind, std::string, std::string, uint64_t>;
  std::map<CodeKey, CodeId, std::less<>> codes_;
  std::map<CodeId, CodeNames> names_;
  HashMap<const void*, Placed> placed_;
  HashMap<Location, LocationId> locations_;
};

}  // namespace hotlens::jfr
