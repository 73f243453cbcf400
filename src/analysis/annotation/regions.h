// The hot address ranges of a whole profile, as JMH's perfasm finds them.
#pragma once

#include "analysis/annotation/listing.h"
#include "analysis/code_category.h"

namespace hotlens {

struct RegionOptions {
  uint64_t merge_distance = 32;  // Sampled addresses at most this far apart share a region.
  double least_share = 0.1;      // Of the first event, for a region to be listed.
  uint32_t margin = 10;          // Instructions on either side of it.
  Syntax syntax = Syntax::intel;
};

// A region never leaves its function.
struct Region {
  CodeId code = 0;
  FunctionId function = 0;
  CodeCategory category = CodeCategory::unknown;
  std::optional<ElfRange> range;  // Empty for code of which the recording has only names.
  std::optional<Symbol> holder;
  std::vector<Cost> self;

  bool ends_with_call = false;  // Its last samples are those of a callee that was folded away.
  bool is_hot = false;

  // For a hot region whose code is at hand.
  SiteRange sites;
  SiteRange with_margins;

  const CodeBlob* blob = nullptr;  // The holder, in generated code.
};

// That of its blob, if it has one: a codelet of the interpreter runs many functions.
const std::string& region_name(const Region& region, const Resolution& resolution);

template <typename Subject>
struct Share {
  Subject subject;
  std::vector<Cost> self;
};

struct CategoryShare : Share<CodeCategory> {
  std::vector<Share<std::string>> modules;
};

// Every list has its costliest entry first.
struct Regions {
  std::vector<Region> regions;
  std::vector<Share<FunctionId>> functions;  // With the code that was inlined into them.
  std::vector<CategoryShare> categories;
  std::vector<Cost> unattributed;  // In generated code that has neither a blob nor a name.
  Listing listing;
};

Regions find_regions(const LocationCosts& costs, CodeImages& images, const RegionOptions& options);

}  // namespace hotlens
