// Finds the function that the user means.
#pragma once

#include "analysis/annotation/code_image.h"
#include "analysis/annotation/sampled_blobs.h"

namespace hotlens {

struct SubjectQuery {
  // A name, a shell pattern, `0xADDRESS` or `module+0xADDRESS`. Empty for the hottest function.
  std::string text;
  std::string module;
  bool wants_inlined = false;  // The inlined copies, even if the function also stands alone.
  bool skips_kernel = false;
};

struct Subject {
  CodeId code = 0;
  Function function;

  std::optional<FunctionId> id;  // In the resolution. Empty if it has no samples.

  std::optional<ElfAddress> address;  // One that lies in it, if it was found that way.
  bool is_inlined = false;            // The copies are meant.

  // For generated code: its compilations, or those that hold its copies, the hottest first. Only
  // these are annotated.
  BlobList blobs;
};

// The same function, with its inlined copies meant.
Subject copies_of(Subject subject, const LocationCosts& costs);

// Has an image if any of the subject's code is at hand.
const FoundImage& find_image(const Subject& subject, CodeImages& images);

// More than one if the query is ambiguous.
std::vector<Subject> find_subjects(const LocationCosts& costs, const SubjectQuery& query);

// By the samples in their own machine code, the hottest first. `modules` goes by CodeId.
std::vector<FunctionId> hottest_functions(const LocationCosts& costs,
                                          const std::vector<bool>& modules);

// Whether one of the location's inlined frames is the subject.
bool is_inlined_at(const Subject& subject, const Resolution& resolution, LocationId location);

}  // namespace hotlens
