// Finds the locations that lie in the modules and blobs of a listing.
#pragma once

#include "analysis/annotation/listing.h"

namespace hotlens {

struct PlacedLocation {
  ElfAddress address;  // Inside its instruction.
  LocationId location;
  AddressRole role;
};

// What has one image.
using CodeUnit = std::pair<CodeId, const CodeBlob*>;

struct UnitLocations {
  CodeUnit unit;
  std::vector<uint32_t> functions;
  std::vector<PlacedLocation> placed;  // In address order.
};

// In the order of their first functions. Appends the index of each function's.
std::vector<UnitLocations> place_locations(const LoadedProfile& loaded,
                                           std::span<const FunctionCode> functions,
                                           std::vector<size_t>& unit_of_function);

}  // namespace hotlens
