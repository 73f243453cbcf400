// Says why a function cannot be annotated, and what to type or supply instead.
#include <algorithm>

#include "analysis/annotation/function_parts.h"
#include "cli/annotate_formats.h"
#include "cli/listing/listing_options.h"
#include "cli/messages.h"
#include "cli/text_table.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

constexpr size_t most_candidates = 20;
constexpr size_t most_missing_modules = 5;

// Empty for inlined copies, which have many.
std::string start_of(const Subject& subject, const LoadedProfile& loaded) {
  if (subject.address) {
    return fmt::format("{:#x}", subject.address->value);
  }

  if (!subject.blobs.empty() && !subject.is_inlined) {
    return fmt::format("{:#x}", subject.blobs.front()->range.start.value);
  }

  const FunctionCode code = sampled_parts(loaded, *subject.id);
  return code.parts.empty() ? "" : fmt::format("{:#x}", code.parts.front().range.start.value);
}

// As short as still tells it from the others.
std::string distinct_name(const Subject& subject, std::span<const Candidate> candidates) {
  const auto has_namesake = std::ranges::any_of(candidates, [&](const Candidate& other) {
    return other.subject.function.name == subject.function.name &&
           other.subject.function.linker_name != subject.function.linker_name;
  });
  return (has_namesake ? subject.function.full_name() : subject.function.name) +
         (subject.is_inlined ? " (inlined)" : "");
}

}  // namespace

void explain_ambiguity(const Selection& selection, const SubjectQuery& query,
                       std::span<const Candidate> candidates) {
  using Kind = TextTable::Kind;
  const Cost& whole = selection.measures().front().total;
  const auto shown = candidates.first(std::min(candidates.size(), most_candidates));

  TextTable table;
  for (const char* title : {"#", "Self", "Total"}) {
    table.add_column({title});
  }
  table.add_column({"Function", Kind::text});
  table.add_column({"Module", Kind::text});
  table.add_column({.title = "Address", .expendability = 1});

  size_t number = 0;
  for (const auto& [subject, self, total] : shown) {
    table.add_row({{std::to_string(++number), Style::heading},
                   {format_share(self.share_of(whole)), style_of_share(self.share_of(whole))},
                   {format_share(total.share_of(whole))},
                   {distinct_name(subject, shown)},
                   {std::string(selection.profile().codes[subject.code].name()), Style::faint},
                   {start_of(subject, selection.loaded()), Style::faint}});
  }

  print_error(fmt::format("{} matches {}. Choose one with --pick N, or by its address.", query.text,
                          count_of(candidates.size(), "function")));
  print_error_details([&](Page& page) {
    table.print(page.output());
    if (const size_t hidden = candidates.size() - shown.size()) {
      page.print(page.line().add(fmt::format("and {} more", format_count(hidden)), Style::faint));
    }
  });
}

void explain_no_match(const LocationCosts& costs, const SubjectQuery& query, CodeImages& images) {
  const LoadedProfile& loaded = costs.selection().loaded();
  print_error(query.text.empty()
                  ? "no sample landed in a function that could be annotated"
                  : fmt::format("no sampled function matches {}. `hotlens report` lists them.",
                                query.text));

  // The name may be in a binary that is not at hand.
  print_error_details([&](Page& page) {
    size_t count = 0;

    for (const CodeId code : loaded.profile.used_codes()) {
      const Module& module = *loaded.modules[code];
      if (module.code().kind == CodeKind::file && module.binary() == nullptr &&
          count++ < most_missing_modules) {
        page.print_note("Names are missing:", images[code].missing.cause);
        print_attempts(images[code].missing, page);
      }
    }
  });
}

void explain_missing_code(const LocationCosts& costs, const Subject& subject, CodeImages& images) {
  const MissingCode& missing = find_image(subject, images).missing;
  print_error(fmt::format("cannot annotate {}: {}", subject.function.name, missing.cause));

  const Selection& selection = costs.selection();
  const std::vector<bool> all_modules(selection.profile().codes.size(), true);
  const SampledBlobs blobs(costs);
  print_error_details([&](Page& page) {
    print_attempts(missing, page);

    for (const FunctionId id : hottest_functions(costs, all_modules)) {
      const Function& function = selection.resolution().functions[id];
      if (find_image({.code = function.code, .blobs = blobs.own(id)}, images).image) {
        page.print(
            page.line().add("The hottest function whose code is at hand is " + function.name));
        return;
      }
    }
  });
}

}  // namespace hotlens::cli
