#include "analysis/annotation/listing.h"

#include <algorithm>

#include "analysis/annotation/listing_steps.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens {
namespace {

// The largest functions that compilers emit have a few megabytes.
constexpr uint64_t largest_part_size = 64'000'000;

struct PlacedLocation {
  ElfAddress address;  // Inside its instruction.
  LocationId location;
};

// One module's locations, in address order.
std::vector<PlacedLocation> place_locations(const LoadedProfile& loaded, CodeId code) {
  std::vector<PlacedLocation> placed;

  for (auto [location, end] = locations_of(loaded.profile, code); location < end; ++location) {
    if (const auto address =
            loaded.modules[code]->address_of(loaded.profile.locations[location].lookup())) {
      placed.push_back({*address, location});
    }
  }

  std::ranges::sort(placed, {}, &PlacedLocation::address);
  return placed;
}

std::span<const PlacedLocation> within(std::span<const PlacedLocation> placed, ElfRange range) {
  return {std::ranges::lower_bound(placed, range.start, {}, &PlacedLocation::address),
          std::ranges::lower_bound(placed, range.end, {}, &PlacedLocation::address)};
}

// Symbols may nest, as hand-written assembly has them.
std::vector<ElfRange> disjoint_ranges(std::vector<Symbol> parts) {
  std::ranges::sort(parts, {}, [](const Symbol& part) { return part.range.start; });
  std::vector<ElfRange> ranges;

  for (const Symbol& part : parts) {
    if (ranges.empty() || ranges.back().end <= part.range.start) {
      ranges.push_back(part.range);
    }
    ranges.back().end = std::max(ranges.back().end, part.range.end);
  }
  return ranges;
}

class ListingBuilder {
 public:
  ListingBuilder(const LoadedProfile& loaded, CodeImages& images, Syntax syntax)
      : loaded_(loaded),
        images_(images),
        syntax_(syntax),
        sites_(loaded.profile.locations.size(), no_site) {}

  void add_function(const FunctionCode& function) {
    const auto [placed, is_new] = placed_.try_emplace(function.code);
    if (is_new) {
      placed->second = place_locations(loaded_, function.code);
    }

    const Site first = listing_.instructions.size();
    for (const ElfRange range : disjoint_ranges(function.parts)) {
      add_range(function, range, within(placed->second, range));
    }
    listing_.functions.push_back(
        {function, {first, static_cast<Site>(listing_.instructions.size())}});
  }

  Listing finish(const LocationCosts& costs) {
    for (const auto& [code, placed] : placed_) {
      const ListedModule module = {code, *loaded_.modules[code], *images_[code].image};
      add_scopes(module, costs.selection().shows_inlines(), listing_);
      add_target_names(module, listing_);
      add_loops(module, listing_);
      module.module.verify_files();
    }

    listing_.costs = SiteCosts(costs, sites_, listing_.instructions.size());
    return std::move(listing_);
  }

 private:
  void add_range(const FunctionCode& function, ElfRange range,
                 std::span<const PlacedLocation> placed) {
    const CodeImage& image = *images_[function.code].image;
    const Bytes bytes = read_bytes(function, range);

    // A return address may be a guess of the stack walk. A sampled address never is.
    std::vector<uint64_t> known_starts;
    for (const auto& [address, location] : placed) {
      if (loaded_.profile.locations[location].role == AddressRole::instruction) {
        known_starts.push_back(address.value);
      }
    }

    std::vector<Instruction> instructions = decode_all(*make_decoder(image.architecture(), syntax_),
                                                       bytes, range.start.value, known_starts);
    for (const auto& [address, location] : placed) {
      if (sites_[location] == no_site || encloses_symbol_at(function, address)) {
        sites_[location] =
            listing_.instructions.size() + *find_holding(instructions, address.value);
      }
    }

    for (Instruction& instruction : instructions) {
      listing_.remarks.push_back(
          {.function = static_cast<uint32_t>(listing_.functions.size()),
           .bytes = bytes.subspan(instruction.address - range.start.value, instruction.size)});
      listing_.instructions.push_back(std::move(instruction));
    }
  }

  bool encloses_symbol_at(const FunctionCode& function, ElfAddress address) const {
    const auto symbol = function_at(*loaded_.modules[function.code], address);
    return !symbol || function.encloses(symbol->range);
  }

  Bytes read_bytes(const FunctionCode& function, ElfRange range) {
    const std::string_view module = loaded_.profile.codes[function.code].name();
    if (range.size() > largest_part_size) {
      throw Error("{}: {} has {} of code; hotlens lists at most {}", module, function.name,
                  format_bytes(range.size()), format_bytes(largest_part_size));
    }

    const Bytes bytes = images_[function.code].image->bytes_at(range.start, range.size());
    if (bytes.size() != range.size()) {
      throw Error("{}: {} runs from {:#x} to {:#x}, but only {} of that can be read", module,
                  function.name, range.start.value, range.end.value,
                  count_of(bytes.size(), "byte"));
    }
    return bytes;
  }

  const LoadedProfile& loaded_;
  CodeImages& images_;
  Syntax syntax_;
  Listing listing_;
  std::vector<Site> sites_;  // By LocationId.
  std::map<CodeId, std::vector<PlacedLocation>> placed_;
};

}  // namespace

bool FunctionCode::encloses(ElfRange range) const {
  return std::ranges::any_of(parts, [&](const Symbol& part) {
    return part.range.contains(range.start) && range.end <= part.range.end;
  });
}

std::optional<Site> Listing::find(const ListedFunction& function, uint64_t address) const {
  const auto index = find_holding(instructions_of(function), address);
  return index ? std::optional(function.sites.first + *index) : std::nullopt;
}

std::optional<Site> Listing::jump_target(Site site) const {
  const Instruction& instruction = instructions[site];
  return instruction.is_jump() && instruction.target
             ? find(functions[remarks[site].function], *instruction.target)
             : std::nullopt;
}

SiteCosts::GroupCosts Listing::cost_of(const std::function<bool(Site)>& is_chosen) const {
  return costs.by_group(1, [&](Site site, std::vector<uint32_t>& groups) {
    if (is_chosen(site)) {
      groups.push_back(0);
    }
  });
}

SiteCosts::GroupCosts Listing::loop_costs(const std::function<bool(Site)>& is_chosen) const {
  return costs.by_group(loops.size(), [&](Site site, std::vector<LoopId>& groups) {
    for (LoopId loop = remarks[site].loop; loop != no_loop && is_chosen(site);
         loop = loops[loop].parent) {
      groups.push_back(loop);
    }
  });
}

Listing make_listing(std::span<const FunctionCode> functions, const LocationCosts& costs,
                     CodeImages& images, Syntax syntax) {
  ListingBuilder builder(costs.selection().loaded(), images, syntax);

  for (const FunctionCode& function : functions) {
    builder.add_function(function);
  }
  return builder.finish(costs);
}

std::vector<Instruction> decode_flow(const CodeImage& image, ElfRange range) {
  const Bytes bytes = image.bytes_at(range.start, std::min(range.size(), largest_part_size));
  return decode_all(*make_decoder(image.architecture(), Syntax::none), bytes, range.start.value);
}

}  // namespace hotlens
