// The annotation of one function: its own code, or else its inlined copies inside other functions.
#pragma once

#include "analysis/annotation/compilations.h"
#include "analysis/annotation/subject.h"

namespace hotlens {

struct AnnotationOptions {
  Syntax syntax = Syntax::intel;

  // Also those in functions where no copy was sampled, which takes all of the module's DWARF.
  bool finds_all_places = false;
};

// One inlined call.
struct InlinedPlace {
  uint32_t function = 0;             // Of the listing.
  std::vector<SourceFrame> callers;  // From that function inwards, with the lines of the calls.
  std::vector<ElfRange> ranges;
  std::vector<Cost> self;
  std::vector<Cost> total;
};

struct Annotation {
  Subject subject;
  Listing listing;

  // By Site: the index of the subject's frame in the chain, or `foreign` in the code around a copy.
  static constexpr uint32_t foreign = UINT32_MAX;
  std::vector<uint32_t> depths;

  std::vector<Cost> self;
  std::vector<Cost> total;

  std::vector<InlinedPlace> places;  // Of an inlined subject, the costliest first.
  std::vector<Cost> in_copies;       // Otherwise, the samples that landed in its copies elsewhere.

  // For generated code: one for each of the subject's blobs, and what the interpreter ran of it.
  std::vector<Compilation> compilations;
  std::vector<Cost> in_interpreter;

  bool is_own(Site site) const { return depths[site] != foreign; }
};

// find_image() must have found one. Throws if nothing tells where the function is.
Annotation annotate(const Subject& subject, const LocationCosts& costs, CodeImages& images,
                    const AnnotationOptions& options);

}  // namespace hotlens
