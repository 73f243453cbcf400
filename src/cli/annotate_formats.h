// Prints an annotation as text or JSON, or the reasons why there is none.
#pragma once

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
  std::vector<Cost> whole() const {
    return shares_are_of_profile ? totals_of(selection.measures()) : annotation.total;
  }
};

void print_annotation_heading(const AnnotationReport& report, Page& page);
void print_annotated_code(const AnnotationReport& report, Page& page);
void print_annotated_source(const AnnotationReport& report, Page& page);
void print_annotation_json(const AnnotationReport& report, Output& output);

// These write to standard error.
void explain_no_match(const LocationCosts& costs, const SubjectQuery& query, CodeImages& images);
void explain_ambiguity(const Selection& selection, const SubjectQuery& query,
                       std::span<const Candidate> candidates);
void explain_missing_code(const LocationCosts& costs, const Subject& subject, CodeImages& images);

}  // namespace hotlens::cli
