#include "analysis/annotation/listing.h"

#include <algorithm>

#include "analysis/annotation/listing_steps.h"
#include "analysis/annotation/placed_locations.h"
#include "analysis/annotation/sampled_blobs.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens {
namespace {

// The largest functions that compilers emit have a few megabytes.
constexpr uint64_t largest_part_size = 64'000'000;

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

  void add_function(const FunctionCode& function, std::span<const PlacedLocation> placed) {
    const Site first = listing_.instructions.size();
    for (const ElfRange range : disjoint_ranges(function.parts)) {
      add_range(function, range, within(placed, range));
    }
    listing_.functions.push_back(
        {function, {first, static_cast<Site>(listing_.instructions.size())}});
  }

  Listing finish(std::span<const UnitLocations> units, const LocationCosts& costs) {
    for (const UnitLocations& one : units) {
      const auto [code, blob] = one.unit;
      const ListedModule module = {code, *loaded_.modules[code], *images_.of(code, blob).image,
                                   blob, one.functions};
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
    const CodeImage& image = *images_.of(function.code, function.blob).image;
    const Bytes bytes = function.blob == nullptr ? read_bytes(function, range) : Bytes();

    // A return address may be a guess of the stack walk. A sampled address never is.
    std::vector<uint64_t> known_starts;
    for (const auto& [address, location, role] : placed) {
      if (role == AddressRole::instruction) {
        known_starts.push_back(address.value);
      }
    }

    std::vector<Instruction> instructions = image.decode(range, syntax_, known_starts);
    for (const auto& [address, location, role] : placed) {
      if (sites_[location] == no_site || encloses_symbol_at(function, address)) {
        sites_[location] =
            listing_.instructions.size() + *find_holding(instructions, address.value);
      }
    }

    for (Instruction& instruction : instructions) {
      listing_.remarks.push_back(
          {.function = static_cast<uint32_t>(listing_.functions.size()),
           .bytes =
               function.blob != nullptr
                   ? image.bytes_at({instruction.address}, instruction.size)
                   : bytes.subspan(instruction.address - range.start.value, instruction.size)});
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
  const LoadedProfile& loaded = costs.selection().loaded();
  std::vector<size_t> unit_of_function;
  const std::vector<UnitLocations> units = place_locations(loaded, functions, unit_of_function);

  ListingBuilder builder(loaded, images, syntax);
  for (size_t index = 0; index < functions.size(); ++index) {
    builder.add_function(functions[index], units[unit_of_function[index]].placed);
  }
  return builder.finish(units, costs);
}

FunctionCode code_of_blob(CodeId code, const CodeBlob& blob) {
  return {code, blob.name, {symbol_of(blob)}, &blob};
}

std::vector<Instruction> decode_flow(const CodeImage& image, ElfRange range) {
  const Bytes bytes = image.bytes_at(range.start, std::min(range.size(), largest_part_size));
  return decode_all(*make_decoder(image.architecture(), Syntax::none), bytes, range.start.value);
}

}  // namespace hotlens
