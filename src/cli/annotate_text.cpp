// The annotated instructions of a function, for people.
#include <algorithm>

#include "cli/annotate_formats.h"
#include "cli/listing/source_lines.h"
#include "cli/text_table.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

constexpr size_t most_listed_places = 12;

void print_title(const AnnotationReport& report, Page& page) {
  const Annotation& annotation = report.annotation;
  const std::string_view module = report.selection.profile().codes[annotation.subject.code].name();
  std::string details = fmt::format("in {}", module);

  if (annotation.subject.is_inlined) {
    details += ", inlined at " + count_of(annotation.places.size(), "place");
  } else if (!annotation.compilations.empty()) {
    const bool is_compiled = annotation.compilations.front().blob->has_method();
    details +=
        ", " + count_of(annotation.compilations.size(), is_compiled ? "compilation" : "blob");
  } else {
    const std::vector<Symbol>& parts = annotation.listing.functions.front().parts;
    details += fmt::format(" {} ({})", format_range(parts.front().range),
                           count_of(parts.front().range.size(), "byte"));
    details += parts.size() > 1 ? " and " + count_of(parts.size() - 1, "more range") : "";
  }

  const size_t room = page.room_after(details.size() + 1);
  const std::string name = shorten_to_width(printable(annotation.subject.function.name), room);
  page.print(page.line().add(name, Style::heading).add(" ").add(details));
}

void print_event_costs(const AnnotationReport& report, size_t column, Page& page) {
  const Measure& measure = report.selection.measures()[column];
  const Cost& self = report.annotation.self[column];
  const Cost& total = report.annotation.total[column];
  const auto share = [&](const Cost& cost) { return format_share(cost.share_of(measure.total)); };

  std::string text =
      fmt::format("{} of the profile ({})", share(self), count_of(self.samples, "sample"));
  if (total.samples != self.samples) {
    text += fmt::format(", {} in total with calls ({})", share(total), format_count(total.samples));
  }
  page.print_note(measure.name + ":", text, Style::plain);
}

// `place` completes "is in".
void print_other_cost(const AnnotationReport& report, const std::vector<Cost>& costs,
                      std::string_view place, Page& page) {
  const auto sampled =
      std::ranges::find_if(costs, [](const Cost& cost) { return cost.samples != 0; });

  if (sampled != costs.end()) {
    const Measure& measure = report.selection.measures()[sampled - costs.begin()];
    page.print_note(
        "note:", fmt::format("another {} of {} is in {}.",
                             format_share(sampled->share_of(measure.total)), measure.name, place));
  }
}

void print_places(const AnnotationReport& report, Page& page) {
  const Annotation& annotation = report.annotation;
  const Listing& listing = annotation.listing;
  const CostColumns columns(report.selection.measures(), report.wholes(), report.has_calls());
  const size_t count =
      std::min(annotation.places.size(), report.folding.is_off ? SIZE_MAX : most_listed_places);

  page.skip_line();
  page.print(columns.begin_titles(page).add("Inlined at", Style::heading));

  for (const InlinedPlace& place : std::span(annotation.places).first(count)) {
    const SourceFrame& call = place.callers.back();
    StyledLine line = page.line();
    columns.add_group(line, place.self, place.total);

    line.add(fmt::format("{:#x}  ", place.ranges.front().start.value), Style::faint);
    line.add(fmt::format("{}:{} ", file_name_of(listing.files[call.file].path), call.line));
    line.add("in " + describe_chain(place.callers, listing, page.room_after(line.width() + 3)),
             Style::scope);
    page.print(line);
  }

  if (const size_t hidden = annotation.places.size() - count) {
    page.print(page.line().add(fmt::format("and {} more (--all shows all)", hidden), Style::faint));
  }
}

// The functions of the listing that have something to show, the costliest first.
std::vector<uint32_t> functions_to_show(const Annotation& annotation,
                                        const std::vector<bool>& is_shown) {
  std::vector<uint32_t> functions;
  std::vector<bool> is_decided(annotation.listing.functions.size());

  const auto consider = [&](uint32_t function) {
    const SiteRange sites = annotation.listing.functions[function].sites;
    const auto end = is_shown.begin() + sites.end;
    const bool is_main = function == 0 && !annotation.subject.is_inlined;

    if (!is_decided[function] &&
        (is_main || std::find(is_shown.begin() + sites.first, end, true) != end)) {
      functions.push_back(function);
    }
    is_decided[function] = true;
  };

  for (const InlinedPlace& place : annotation.places) {
    consider(place.function);
  }
  for (uint32_t function = 0; !annotation.subject.is_inlined && function < is_decided.size();
       ++function) {
    consider(function);
  }
  return functions;
}

}  // namespace

void print_annotation_heading(const AnnotationReport& report, Page& page) {
  const Annotation& annotation = report.annotation;
  print_title(report, page);

  for (size_t column = 0; column < annotation.self.size(); ++column) {
    print_event_costs(report, column, page);
  }
  if (!report.shares_are_of_profile && has_samples(annotation.total)) {
    page.print_note("shares:",
                    report.has_calls()
                        ? "Self is out of the function's own samples, Calls out of its total."
                        : "Self is out of the function's own samples.",
                    Style::plain);
  }

  print_other_cost(report, annotation.in_copies, "inlined copies of it, which --inlined shows",
                   page);
  print_other_cost(report, annotation.in_interpreter, "the interpreter, running this method", page);
  print_listing_notes(annotation.listing, report.selection.measures(), page);
  print_source_notes(annotation.listing, report.sources, page);

  if (annotation.subject.is_inlined) {
    print_places(report, page);
  } else if (!annotation.compilations.empty()) {
    print_compilations(report, page);
  }
}

void print_annotated_code(const AnnotationReport& report, Page& page) {
  const Annotation& annotation = report.annotation;
  const Listing& listing = annotation.listing;
  const std::vector<bool> is_shown = choose_shown(annotation, report.folding);
  const std::vector<uint32_t> functions = functions_to_show(annotation, is_shown);

  const auto is_own = [&](Site site) { return annotation.is_own(site); };
  const auto excerpt_of = [&](uint32_t index) {
    const ListedFunction& function = listing.functions[index];
    return Excerpt{function.sites, listing.entry_of(function),
                   [&](Site site) -> bool { return is_shown[site]; }, is_own};
  };

  ListingPrinter printer(listing, report.sources, report.selection.measures(), report.wholes(),
                         is_own, report.look);
  for (const uint32_t function : functions) {
    printer.prepare(excerpt_of(function));
  }
  print_annotation_heading(report, page);

  for (const uint32_t function : functions) {
    page.skip_line();
    const ListedFunction& host = listing.functions[function];

    if (host.blob != nullptr) {
      print_blob_header(*host.blob, annotation.subject.is_inlined ? "Inside " : "", page);
    } else if (annotation.subject.is_inlined) {
      page.print(page.line()
                     .add("Inside " + host.name, Style::heading)
                     .add(" " + format_range(host.parts.front().range), Style::faint));
    }
    printer.print(excerpt_of(function), page);
  }
}

}  // namespace hotlens::cli
