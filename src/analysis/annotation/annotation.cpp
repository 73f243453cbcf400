#include "analysis/annotation/annotation.h"

#include <algorithm>

#include "analysis/annotation/function_parts.h"
#include "analysis/cost_table.h"
#include "support/error.h"

namespace hotlens {
namespace {

FunctionCode standalone_code(const Subject& subject, const LoadedProfile& loaded,
                             CodeImages& images) {
  FunctionCode function = !subject.id
                              ? *function_code_at(loaded.modules, subject.code, *subject.address)
                              : sampled_parts(loaded, *subject.id);
  if (function.parts.empty()) {
    throw Error(
        "neither a symbol nor an unwind entry tells where the function at {} starts and ends. "
        "`hotlens regions` shows the code around its samples.",
        function.name);
  }

  complete_parts(function, *loaded.modules[subject.code], *images[subject.code].image);
  return function;
}

// The name by which the scopes know the subject.
const std::string& inlined_name(const Subject& subject) {
  const Function& function = subject.function;
  return function.inlined_name.empty() ? function.linker_name : function.inlined_name;
}

std::vector<FunctionCode> find_hosts(const Subject& subject, const LocationCosts& costs,
                                     CodeImages& images, bool finds_all) {
  const LoadedProfile& loaded = costs.selection().loaded();
  const std::vector<bool> is_reached = costs.reached_locations();
  std::vector<CodePlace> places;

  for (auto [location, end] = locations_of(loaded.profile, subject.code); location < end;
       ++location) {
    const auto address =
        loaded.modules[subject.code]->address_of(loaded.profile.locations[location].lookup());
    if (address && is_reached[location] && is_inlined_at(subject, loaded.resolution, location)) {
      places.push_back({subject.code, *address});
    }
  }

  if (finds_all) {
    for (const ElfAddress address :
         images[subject.code].image->find_inlined(inlined_name(subject))) {
      places.push_back({subject.code, address});
    }
  }
  return functions_holding(places, loaded.modules, images);
}

std::vector<FunctionCode> functions_to_list(const Subject& subject, const LocationCosts& costs,
                                            CodeImages& images, bool finds_all) {
  if (subject.blobs.empty()) {
    return subject.is_inlined
               ? find_hosts(subject, costs, images, finds_all)
               : std::vector{standalone_code(subject, costs.selection().loaded(), images)};
  }

  std::vector<FunctionCode> functions;
  for (const CodeBlob* blob : subject.blobs) {
    if (images.of(subject.code, blob).image) {
      functions.push_back(code_of_blob(subject.code, *blob));
    }
  }
  return functions;
}

std::vector<uint32_t> find_depths(const Listing& listing, std::string_view subject_name) {
  std::vector<bool> is_subject;
  for (const ScopeName& name : listing.names) {
    is_subject.push_back(name.linker_name == subject_name);
  }

  std::vector<uint32_t> depths;
  for (const Remarks& remarks : listing.remarks) {
    const auto found =
        std::find_if(remarks.chain.begin() + 1, remarks.chain.end(),
                     [&](const SourceFrame& frame) { return is_subject[frame.name]; });
    depths.push_back(found != remarks.chain.end() ? found - remarks.chain.begin()
                                                  : Annotation::foreign);
  }
  return depths;
}

std::vector<InlinedPlace> find_places(const Annotation& annotation) {
  const Listing& listing = annotation.listing;
  std::vector<InlinedPlace> places;
  std::map<std::vector<SourceFrame>, uint32_t> indexes;
  std::vector<uint32_t> place_of(listing.instructions.size());

  for (Site site = 0; site < place_of.size(); ++site) {
    if (!annotation.is_own(site)) {
      continue;
    }

    const Remarks& remarks = listing.remarks[site];
    const std::vector callers(remarks.chain.begin(),
                              remarks.chain.begin() + annotation.depths[site]);
    const auto [found, is_new] = indexes.try_emplace(callers, places.size());
    if (is_new) {
      places.push_back({remarks.function, callers});
    }
    place_of[site] = found->second;

    const Instruction& instruction = listing.instructions[site];
    std::vector<ElfRange>& ranges = places[found->second].ranges;
    if (ranges.empty() || ranges.back().end.value != instruction.address) {
      ranges.push_back({{instruction.address}});
    }
    ranges.back().end = {instruction.end()};
  }

  const auto costs = listing.costs.by_group(places.size(), [&](Site site, auto& groups) {
    if (annotation.is_own(site)) {
      groups.push_back(place_of[site]);
    }
  });
  for (size_t index = 0; index < places.size(); ++index) {
    places[index].self = copy_of(costs.self[index]);
    places[index].total = copy_of(costs.total[index]);
  }

  std::ranges::stable_sort(places, costs_more, &InlinedPlace::total);
  return places;
}

// Of the locations in the subject's code for which `counts` holds.
std::vector<Cost> self_cost(const Subject& subject, const LocationCosts& costs,
                            const std::function<bool(LocationId)>& counts) {
  const Selection& selection = costs.selection();
  CostMatrix sum(1, selection.measures().size());

  for (auto [location, end] = locations_of(selection.profile(), subject.code); location < end;
       ++location) {
    if (counts(location)) {
      sum.add(0, costs.self(location));
    }
  }
  return copy_of(sum[0]);
}

void add_other_costs(const LocationCosts& costs, Annotation& annotation) {
  const Subject& subject = annotation.subject;
  const Selection& selection = costs.selection();
  const auto is_outermost = [&](LocationId location) {
    return selection.frames_of(location).front().function == subject.id;
  };

  if (!subject.is_inlined) {
    annotation.in_copies = self_cost(subject, costs, [&](LocationId location) {
      return is_inlined_at(subject, selection.resolution(), location) && !is_outermost(location);
    });
  }
  if (!subject.blobs.empty()) {
    annotation.in_interpreter = self_cost(subject, costs, [&](LocationId location) {
      return is_outermost(location) && is_interpreted(selection.profile(), location);
    });
    annotation.compilations =
        describe_compilations(subject.blobs, costs, annotation.listing,
                              [&](Site site) { return annotation.is_own(site); });
  }
}

}  // namespace

Annotation annotate(const Subject& subject, const LocationCosts& costs, CodeImages& images,
                    const AnnotationOptions& options) {
  const std::vector<FunctionCode> functions =
      functions_to_list(subject, costs, images, options.finds_all_places);

  Annotation annotation = {subject, make_listing(functions, costs, images, options.syntax)};
  const Listing& listing = annotation.listing;

  if (subject.is_inlined) {
    annotation.depths = find_depths(listing, inlined_name(subject));
    annotation.places = find_places(annotation);
  } else {
    annotation.depths.assign(listing.instructions.size(), 0);
  }

  if (subject.is_inlined && annotation.places.empty()) {
    throw Error("no {}inlined copy of {} was found", options.finds_all_places ? "" : "sampled ",
                subject.function.name);
  }

  const auto whole = listing.cost_of([&](Site site) { return annotation.is_own(site); });
  annotation.self = copy_of(whole.self[0]);
  annotation.total = copy_of(whole.total[0]);
  add_other_costs(costs, annotation);
  return annotation;
}

}  // namespace hotlens
