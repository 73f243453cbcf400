#include "analysis/annotation/placed_locations.h"

#include <algorithm>

#include "analysis/annotation/sampled_blobs.h"

namespace hotlens {
namespace {

void place_in_module(const LoadedProfile& loaded, UnitLocations& module) {
  const CodeId code = module.unit.first;

  for (auto [id, end] = locations_of(loaded.profile, code); id < end; ++id) {
    const Location& location = loaded.profile.locations[id];
    if (const auto address = loaded.modules[code]->address_of(location.lookup())) {
      module.placed.push_back({*address, id, location.role});
    }
  }
}

// Frames of several pieces of code may be in one blob, as methods and stubs are in the interpreter.
void place_in_blobs(const Profile& profile, const HashMap<const void*, UnitLocations*>& blobs) {
  for (LocationId id = 0; !blobs.empty() && id < profile.locations.size(); ++id) {
    const BlobPlace* place = place_of(profile, id);
    const auto found = place != nullptr ? blobs.find(place->blob.get()) : blobs.end();

    if (found != blobs.end()) {
      found->second->placed.push_back({{place->address.lookup().value}, id, place->address.role});
    }
  }
}

}  // namespace

std::vector<UnitLocations> place_locations(const LoadedProfile& loaded,
                                           std::span<const FunctionCode> functions,
                                           std::vector<size_t>& unit_of_function) {
  std::vector<UnitLocations> units;
  std::map<CodeUnit, size_t> indexes;
  for (const FunctionCode& function : functions) {
    const auto [found, is_new] = indexes.try_emplace({function.code, function.blob}, units.size());
    if (is_new) {
      units.push_back({found->first});
    }
    units[found->second].functions.push_back(unit_of_function.size());
    unit_of_function.push_back(found->second);
  }

  HashMap<const void*, UnitLocations*> blobs;
  for (UnitLocations& one : units) {
    if (one.unit.second != nullptr) {
      blobs.emplace(one.unit.second, &one);
    } else {
      place_in_module(loaded, one);
    }
  }
  place_in_blobs(loaded.profile, blobs);

  for (UnitLocations& one : units) {
    std::ranges::sort(one.placed, {}, &PlacedLocation::address);
  }
  return units;
}

}  // namespace hotlens
