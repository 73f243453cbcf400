// hotlens regions: the hot address ranges of a whole profile, with their instructions.
#include <memory>

#include "cli/listing/listing_options.h"
#include "cli/messages.h"
#include "cli/pager.h"
#include "cli/reading.h"
#include "cli/regions_formats.h"

namespace hotlens::cli {
namespace {

constexpr unsigned largest_number = 100'000'000;

struct RegionsOptions {
  ReadingOptions reading;
  ListingOptions listing;
  unsigned merge_distance = RegionOptions().merge_distance;
  double least_percent = 100 * RegionOptions().least_share;
  unsigned margin = RegionOptions().margin;
  unsigned most_instructions = 1000;
  unsigned row_limit = 20;
};

// Without the binary that most samples are in, even the bounds of its regions are unknown.
bool explain_if_binary_is_missing(const Regions& found, const Selection& selection,
                                  CodeImages& images) {
  if (found.regions.empty() || !found.listing.instructions.empty()) {
    return false;
  }

  const CodeId code = found.regions.front().code;
  Cost in_module;
  for (const Region& region : found.regions) {
    in_module += region.code == code ? region.self.front() : Cost();
  }

  const Module& module = *selection.loaded().modules[code];
  if (module.code().kind != CodeKind::file || module.binary() != nullptr ||
      in_module.share_of(selection.measures().front().total) <= 0.5) {
    return false;
  }

  print_error("cannot show the hottest region: " + images[code].missing.cause);
  print_error_details([&](Page& page) { print_attempts(images[code].missing, page); });
  return true;
}

int run_regions(const RegionsOptions& options) {
  const SourceOptions source_options = options.listing.source_options();
  const Reading reading(options.reading, false);
  const Selection selection = reading.select_each_event();
  const LocationCosts costs(selection);
  CodeImages images(reading.loaded().modules);

  const double least_share = options.least_percent / 100;
  const Regions found =
      find_regions(costs, images,
                   {options.merge_distance, least_share, options.margin, options.listing.syntax()});
  if (explain_if_binary_is_missing(found, selection, images)) {
    return 1;
  }

  ListedSources sources(found.listing, reading.loaded().modules, images, source_options);
  const RegionsReport report = {
      .selection = selection,
      .found = found,
      .images = images,
      .sources = sources,
      .look = options.listing.look(),
      .least_share = least_share,
      .most_instructions = options.most_instructions != 0 ? options.most_instructions : UINT32_MAX,
      .row_limit = options.row_limit != 0 ? options.row_limit : SIZE_MAX};

  PagedOutput paged(options.listing.is_text() && !options.listing.avoids_pager);
  if (options.listing.is_text()) {
    Page page(paged.output());
    print_regions_text(report, page);
  } else {
    print_regions_json(report, paged.output());
  }
  paged.show();

  warn_of_doubts(selection, false);
  return 0;
}

}  // namespace

void add_regions_command(CLI::App& program) {
  const auto options = std::make_shared<RegionsOptions>();
  Command command(program, "regions", "Show the hottest stretches of machine code in a profile");

  add_file_argument(command, options->reading);
  command.number("--min-percent", {0.0, 100.0}, options->least_percent,
                 "Smallest region whose code is shown (default: 10)");
  command.number("--merge-distance", {0U, largest_number}, options->merge_distance,
                 "Most bytes between the samples of one region (default: 32)");
  command.number("-C,--context", {0U, largest_number}, options->margin,
                 "Instructions to show around a region (default: 10)");
  command.number("--max-lines", {0U, largest_number}, options->most_instructions,
                 "Most instructions to show of a region; 0 for any (default: 1000)");
  command.number("-n,--limit", {0U, largest_number}, options->row_limit,
                 "Rows of each table; 0 for all (default: 20)");
  add_listing_options(command, options->listing);
  add_reading_options(command, options->reading);

  command.examples(
      R"(  hotlens regions                            The code of each region with 10% or more
  hotlens regions --min-percent 2            More of them, for a flat profile
  hotlens regions --time 5s.. -M att         After the warm-up, in AT&T syntax)");
  command.on_run([options] { return run_regions(*options); });
}

}  // namespace hotlens::cli
