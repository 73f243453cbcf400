// Prints an annotation as text or JSON, or the reasons why there is none.
#pragma once

#include <algorithm>

#include "analysis/annotation/candidates.h"
#include "analysis/annotation/folding.h"
#include "cli/listing/listing_text.h"

namespace hotlens::cli {

struct AnnotationReport {
  const Selection& selection;
  const Annotation& annotation;
  ListedSources& sources;
  Folding folding;
  ListingLook look;
  bool shares_are_of_profile = false;

  // What the shares in text are of.
  Wholes wholes() const {
    const std::vector<Cost> profile = totals_of(selection.measures());
    return shares_are_of_profile ? Wholes{profile, profile}
                                 : Wholes{annotation.self, annotation.total};
  }

  bool has_calls() const {
    return !std::ranges::equal(annotation.self, annotation.total, {}, &Cost::samples,
                               &Cost::samples);
  }
};

void print_annotation_heading(const AnnotationReport& report, Page& page);
void print_annotated_code(const AnnotationReport& report, Page& page);
void print_annotated_source(const AnnotationReport& report, Page& page);
void print_annotation_json(const AnnotationReport& report, Output& output);
void print_compilations(const AnnotationReport& report, Page& page);

// These write to standard error.
void explain_no_match(const LocationCosts& costs, const SubjectQuery& query, CodeImages& images);
void explain_ambiguity(const Selection& selection, const SubjectQuery& query,
                       std::span<const Candidate> candidates);
void explain_missing_code(const LocationCosts& costs, const Subject& subject, CodeImages& images);

}  // namespace hotlens::cli
