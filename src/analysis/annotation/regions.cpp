#include "analysis/annotation/regions.h"

#include <algorithm>

#include "analysis/annotation/function_parts.h"
#include "analysis/annotation/sampled_blobs.h"
#include "analysis/annotation/subject.h"
#include "analysis/cost_table.h"

namespace hotlens {
namespace {

constexpr uint64_t longest_instruction = 15;

// The first byte of an instruction, or the last of a call whose callee was folded away.
Region spot_at(LocationId id, const LocationCosts& costs) {
  const LoadedProfile& loaded = costs.selection().loaded();
  const Location& location = loaded.profile.locations[id];
  const Module& module = *loaded.modules[location.code];
  Region spot = {.code = location.code,
                 .function = loaded.resolution.frames_of(id).front().function,
                 .category = category_of(loaded.profile, location),
                 .self = copy_of(costs.self(id))};

  if (const BlobPlace* place = place_of(loaded.profile, id)) {
    const ElfAddress start{place->address.lookup().value};
    spot.range = {start, start + 1};
    spot.blob = place->blob.get();
    spot.holder = symbol_of(*spot.blob);
    spot.ends_with_call = place->address.role == AddressRole::return_address;
  } else if (has_addresses(module.code().kind)) {
    const auto address = module.address_of(location.lookup());
    spot.holder = address ? function_at(module, *address) : std::nullopt;

    // Where no function's start is known, the byte before a return address cannot be decoded.
    const bool is_in_call = location.role == AddressRole::return_address;
    const ElfAddress start = address.value_or(ElfAddress{location.lookup().value}) +
                             (is_in_call && !spot.holder ? 1 : 0);
    spot.range = {start, start + 1};
    spot.ends_with_call = is_in_call && spot.holder;
  }
  return spot;
}

// A region for each sampled location. Those of one module or blob are in address order.
std::vector<Region> sampled_spots(const LocationCosts& costs) {
  std::vector<Region> spots;
  for (LocationId id = 0; id < costs.selection().profile().locations.size(); ++id) {
    if (has_samples(costs.self(id))) {
      spots.push_back(spot_at(id, costs));
    }
  }

  const auto in_blobs = std::stable_partition(
      spots.begin(), spots.end(), [](const Region& spot) { return spot.blob == nullptr; });
  std::stable_sort(in_blobs, spots.end(), [](const Region& left, const Region& right) {
    return left.blob != right.blob ? comes_before(*left.blob, *right.blob)
                                   : left.range->start < right.range->start;
  });
  return spots;
}

bool continues(const Region& region, const Region& spot, std::span<const Function> functions,
               uint64_t merge_distance) {
  const bool is_named =
      functions[region.function].is_named() || functions[spot.function].is_named();
  const bool is_same_function = region.code == spot.code && region.holder == spot.holder &&
                                (!is_named || region.function == spot.function);
  if (region.blob != spot.blob || (spot.blob == nullptr && !is_same_function) || !region.range) {
    return false;
  }
  return spot.range->start >= region.range->start &&
         spot.range->end - region.range->end <= merge_distance;
}

std::vector<Region> merge_spots(std::vector<Region> spots, std::span<const Function> functions,
                                uint64_t merge_distance) {
  std::vector<Region> regions;
  std::map<std::pair<FunctionId, CodeCategory>, size_t> without_range;

  for (Region& spot : spots) {
    size_t index = regions.size();
    if (!spot.range) {
      index = without_range.try_emplace({spot.function, spot.category}, index).first->second;
    } else if (!regions.empty() && continues(regions.back(), spot, functions, merge_distance)) {
      regions[--index].range->end = spot.range->end;
      regions[index].ends_with_call = spot.ends_with_call;
    }

    if (index == regions.size()) {
      regions.push_back(std::move(spot));
    } else {
      add_to(regions[index].self, spot.self);
    }
  }
  return regions;
}

// So far each region ends after the first byte of its last instruction.
void complete_last_instructions(std::vector<Region>& regions, CodeImages& images) {
  std::map<Architecture, std::unique_ptr<Decoder>> decoders;

  for (Region& region : regions) {
    const CodeImage* image = images.of(region.code, region.blob).image.get();
    if (image == nullptr || !region.range || region.ends_with_call) {
      continue;
    }

    auto& decoder = decoders[image->architecture()];
    decoder = decoder ? std::move(decoder) : make_decoder(image->architecture(), Syntax::none);

    const ElfAddress last{region.range->end.value - 1};
    const uint64_t room = region.holder ? region.holder->range.end - last : longest_instruction;
    region.range->end = {
        image->end_of_instruction(last, std::min(room, longest_instruction), *decoder)};
  }
}

// Whole functions, because only their start is sure to be that of an instruction, and because a
// loop may be larger than its samples.
std::vector<FunctionCode> functions_to_list(std::span<const Region* const> regions,
                                            const LoadedProfile& loaded, CodeImages& images) {
  std::vector<CodePlace> places;
  std::vector<FunctionCode> others;
  HashMap<const void*, bool> listed_blobs;

  for (const Region* region : regions) {
    if (region->blob != nullptr) {
      if (listed_blobs.try_emplace(region->blob).second) {
        others.push_back(code_of_blob(region->code, *region->blob));
      }
    } else if (region->holder) {
      places.push_back({region->code, region->range->start});
    } else {
      others.push_back({region->code,
                        loaded.resolution.functions[region->function].name,
                        {{"", *region->range}}});
    }
  }

  std::vector<FunctionCode> functions = functions_holding(places, loaded.modules, images);
  functions.insert(functions.end(), others.begin(), others.end());
  return functions;
}

void place_in_listing(Region& region, const Listing& listing, uint32_t margin) {
  const ElfRange range = *region.range;
  const ElfRange whole =
      region.holder ? region.holder->range : ElfRange{range.start, range.start + 1};
  const auto function = std::find_if(
      listing.functions.rbegin(), listing.functions.rend(), [&](const ListedFunction& one) {
        return one.blob == region.blob &&
               (one.blob != nullptr || (one.code == region.code && one.encloses(whole)));
      });

  const Site first = *listing.find(*function, range.start.value);
  const Site last = listing.find(*function, range.end.value - 1).value_or(function->sites.end - 1);
  region.sites = {first, last + 1};
  region.with_margins = function->sites.around(region.sites, margin);
  region.range = {{listing.instructions[first].address}, {listing.instructions[last].end()}};
}

void list_hot_regions(Regions& found, const LocationCosts& costs, CodeImages& images,
                      const RegionOptions& options) {
  const Cost& whole = costs.selection().measures().front().total;
  std::vector<Region*> listed;

  for (Region& region : found.regions) {
    region.is_hot = region.self.front().share_of(whole) >= options.least_share;
    const CodeImage* image =
        region.is_hot && region.range ? images.of(region.code, region.blob).image.get() : nullptr;
    if (image != nullptr &&
        (region.blob != nullptr || !image->bytes_at(region.range->start, 1).empty())) {
      listed.push_back(&region);
    }
  }

  found.listing = make_listing(functions_to_list(listed, costs.selection().loaded(), images), costs,
                               images, options.syntax);
  for (Region* region : listed) {
    place_in_listing(*region, found.listing, options.margin);
  }
}

template <typename Entry, typename Subject>
Entry& add_share(std::vector<Entry>& entries, const Subject& subject, CostRow costs) {
  auto found = std::ranges::find(entries, subject, &Entry::subject);
  if (found == entries.end()) {
    found = entries.insert(entries.end(), Entry());
    found->subject = subject;
    found->self.resize(costs.size());
  }

  add_to(found->self, costs);
  return *found;
}

bool is_unattributed(const Region& region, const Code& code, const Function& function) {
  return code.kind == CodeKind::anonymous
             ? !region.holder
             : region.category == CodeCategory::stub && function.linker_name == "[unknown code]";
}

void add_summaries(Regions& found, const LocationCosts& costs) {
  const std::vector<Code>& codes = costs.selection().profile().codes;
  const CostMatrix self = costs.self_by_function();
  for (const FunctionId id : hottest_functions(costs, std::vector<bool>(codes.size(), true))) {
    found.functions.push_back({id, copy_of(self[id])});
  }

  found.unattributed.resize(self.columns());
  for (const Region& region : found.regions) {
    CategoryShare& category = add_share(found.categories, region.category, region.self);
    add_share(category.modules, std::string(codes[region.code].name()), region.self);

    if (is_unattributed(region, codes[region.code],
                        costs.selection().resolution().functions[region.function])) {
      add_to(found.unattributed, region.self);
    }
  }

  std::ranges::stable_sort(found.categories, costs_more, &CategoryShare::self);
  for (CategoryShare& category : found.categories) {
    std::ranges::stable_sort(category.modules, costs_more, &Share<std::string>::self);
  }
}

}  // namespace

const std::string& region_name(const Region& region, const Resolution& resolution) {
  return region.blob != nullptr ? region.blob->name : resolution.functions[region.function].name;
}

Regions find_regions(const LocationCosts& costs, CodeImages& images, const RegionOptions& options) {
  Regions found = {merge_spots(sampled_spots(costs), costs.selection().resolution().functions,
                               options.merge_distance)};
  std::ranges::stable_sort(found.regions, costs_more, &Region::self);

  complete_last_instructions(found.regions, images);
  list_hot_regions(found, costs, images, options);
  add_summaries(found, costs);
  return found;
}

}  // namespace hotlens
