// An annotation as JSON. Nothing is folded.
#include <array>

#include "analysis/annotation/line_costs.h"
#include "cli/annotate_formats.h"
#include "cli/listing/listing_json.h"

namespace hotlens::cli {
namespace {

Json describe_range(ElfRange range) {
  return {{"start", range.start.value}, {"size", range.size()}};
}

// For an inlined function, `start` and `size` are those of the first range of its costliest place.
Json describe_extent(const AnnotationReport& report) {
  const Annotation& annotation = report.annotation;
  const Listing& listing = annotation.listing;
  const std::vector<Measure>& measures = report.selection.measures();
  Json ranges = Json::array();
  Json places = Json::array();

  for (const InlinedPlace& place : annotation.places) {
    Json& fields =
        places.emplace_back(Json{{"scopes", describe_chain(place.callers, listing)},
                                 {"self_costs", describe_costs(place.self, measures)},
                                 {"total_costs", describe_costs(place.total, measures)}});
    for (const ElfRange range : place.ranges) {
      fields["ranges"].push_back(describe_range(range));
      ranges.push_back(describe_range(range));
    }
  }
  if (!annotation.subject.is_inlined) {
    for (const Symbol& part : listing.functions.front().parts) {
      ranges.emplace_back(describe_range(part.range))["symbol"] = part.name;
    }
  }

  Json extent = {{"start", ranges.front()["start"]},
                 {"size", ranges.front()["size"]},
                 {"inlined", annotation.subject.is_inlined}};
  if (!annotation.subject.is_inlined) {
    extent["symbol"] = ranges.front()["symbol"];
  }
  if (ranges.size() > 1) {
    extent["ranges"] = std::move(ranges);
  }
  if (annotation.subject.is_inlined) {
    extent["places"] = std::move(places);
  }
  return extent;
}

Json describe_compilations(const AnnotationReport& report) {
  const std::vector<Measure>& measures = report.selection.measures();
  Json compilations = Json::array();

  for (const Compilation& one : report.annotation.compilations) {
    Json& fields = compilations.emplace_back(describe_blob(*one.blob));
    fields["listed"] = one.function.has_value();
    fields["self_costs"] = describe_costs(one.self, measures);
    fields["total_costs"] = describe_costs(one.total, measures);

    fields["first_sample_ns"] = one.first_sample_ns;
    fields["last_sample_ns"] = one.last_sample_ns;
    fields["created_ns"] = one.created_ns ? Json(*one.created_ns) : Json();
    fields["retired_ns"] = one.retired_ns ? Json(*one.retired_ns) : Json();
  }
  return compilations;
}

Json describe_file(const AnnotationReport& report, const FileCost& cost) {
  constexpr std::array<const char*, 5> states = {"missing", "differs", "newer", "unverified",
                                                 "verified"};
  const std::vector<Measure>& measures = report.selection.measures();
  const SourceFile* source = report.look.shows_source ? &report.sources[cost.file] : nullptr;
  const bool has_text = source != nullptr && source->state != SourceState::missing;

  Json file = {{"path", report.annotation.listing.files[cost.file].path}};
  if (source != nullptr) {
    file["state"] = states[static_cast<size_t>(source->state)];
  }
  if (has_text) {
    file["found_at"] = source->found_at;
  }

  for (const LineCost& line : cost.lines) {
    Json& fields = file["lines"].emplace_back(Json{{"line", line.line},
                                                   {"self", line.self.front().samples},
                                                   {"total", line.total.front().samples}});
    if (has_samples(line.total)) {
      fields["self_costs"] = describe_costs(line.self, measures);
      fields["total_costs"] = describe_costs(line.total, measures);
    }
    if (has_text) {
      fields["text"] = source->text.line(line.line);
    }
  }
  return file;
}

}  // namespace

void print_annotation_json(const AnnotationReport& report, Output& output) {
  const Annotation& annotation = report.annotation;
  const Listing& listing = annotation.listing;
  const std::vector<Measure>& measures = report.selection.measures();
  const Code& code = report.selection.profile().codes[annotation.subject.code];

  Json head = {{"function", annotation.subject.function.name},
               {"full_name", annotation.subject.function.full_name()},
               {"module", code.name()},
               {"path", code.path},
               {"build_id", code.build_id.hex()}};
  head.update(describe_extent(report));
  head["events"] = describe_events(measures);
  head["self_costs"] = describe_costs(annotation.self, measures);
  head["total_costs"] = describe_costs(annotation.total, measures);
  if (!annotation.compilations.empty()) {
    head["compilations"] = describe_compilations(report);
    head["interpreted_costs"] = describe_costs(annotation.in_interpreter, measures);
  }
  head["notes"] = listing.caveats;
  head["loops"] = describe_loops(
      listing, [&](Site site) { return annotation.is_own(site); }, measures);

  head["files"] = Json::array();
  for (const FileCost& file : cost_by_line(annotation)) {
    if (file.file != unknown_file) {
      head["files"].push_back(describe_file(report, file));
    }
  }

  std::vector<uint32_t> compilation_of_function(
      annotation.compilations.empty() ? 0 : listing.functions.size());
  for (uint32_t index = 0; index < annotation.compilations.size(); ++index) {
    if (const auto function = annotation.compilations[index].function) {
      compilation_of_function[*function] = index;
    }
  }

  std::vector<Site> sites;
  for (Site site = 0; site < listing.instructions.size(); ++site) {
    if (annotation.is_own(site)) {
      sites.push_back(site);
    }
  }

  output.write(opening_of(head));
  print_instructions(listing, sites, measures, output, compilation_of_function);
  output.write("}\n");
}

}  // namespace hotlens::cli
